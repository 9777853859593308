//! Reads and unpacks files of plain UTF-8 on all threads. Any doubt leaves a file to the caller.

use std::cmp::Reverse;
use std::fs;
use std::io::Read;
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use super::lines::BYTE_ORDER_MARK;
use super::queue::Texts;
use super::screen::Screen;
use crate::base::workers::{Interrupted, Workers};

/// A thread takes files of at least so many bytes at a time, and opening one weighs so many.
const BUNDLE_BYTES: usize = 1 << 18;
const OPENING_BYTES: usize = 1 << 11;
const UNPACKING_STEP: usize = 1 << 18;
/// The caller judges by their sizes how many files fit in memory, and text packs far less well.
const MOST_EXPANSION: usize = 16;

/// A file as it was listed.
pub struct File {
    /// Where it is.
    pub path: PathBuf,
    /// Its bytes on disk.
    pub size: usize,
    /// Whether gzip packed it.
    pub is_packed: bool,
}

/// A file's size, the nanosecond of its last change, its device and its number there.
pub type Status = (u64, i64, u64, u64);

/// The status of a regular file, on the systems that tell all of it.
pub fn status(path: &Path) -> Option<Status> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let modified = file.mtime().checked_mul(1_000_000_000)?.checked_add(file.mtime_nsec())?;
        Some((file.len(), modified, file.dev(), file.ino()))
    }
    #[cfg(not(unix))]
    {
        _ = path;
        None
    }
}

/// The texts of neighbouring files.
#[derive(Default)]
pub struct Bundle {
    bytes: Vec<u8>,
    /// Each is valid UTF-8, or `None` for a file that was left.
    spans: Vec<Option<Range<usize>>>,
}

impl Texts for Bundle {
    fn get(&self, place: usize) -> &str {
        let span = self.spans[place].clone().unwrap_or_default();
        // SAFETY: `Loader::read` checked these bytes, and wrote later files only behind them.
        unsafe { str::from_utf8_unchecked(&self.bytes[span]) }
    }
}

impl Bundle {
    /// The places of each run of files that were read or were left, and whether they were read.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        let mut end = 0;
        self.spans.chunk_by(|a, b| a.is_some() == b.is_some()).map(move |run| {
            end += run.len();
            (end - run.len()..end, run[0].is_some())
        })
    }
}

/// Reads files, and uses their memory again once nobody else holds it.
pub struct Loader {
    screen: Arc<Screen>,
    most_bytes: usize,
    given: Vec<Arc<Bundle>>,
}

impl Loader {
    /// A packed file is left if it holds more than `most_bytes`.
    pub fn new(screen: Arc<Screen>, most_bytes: usize) -> Self {
        Self { screen, most_bytes, given: Vec::new() }
    }

    /// The files in order, bundle by bundle.
    pub fn load(
        &mut self,
        files: &[File],
        workers: &Workers,
    ) -> Result<Vec<Arc<Bundle>>, Interrupted> {
        let weight = |file: &File| file.size * if file.is_packed { 8 } else { 1 } + OPENING_BYTES;
        let mut sum = 0;
        let is_full = |file: &File| {
            sum = if sum < BUNDLE_BYTES { sum } else { 0 } + weight(file);
            sum >= BUNDLE_BYTES
        };
        // The largest come first, so that they get the largest memory and threads finish together.
        let mut tasks: Vec<_> = files.split_inclusive(is_full).enumerate().collect();
        tasks.sort_by_cached_key(|(_, files)| Reverse(files.iter().map(weight).sum::<usize>()));
        let mut spare = Vec::new();
        for bundle in take(&mut self.given) {
            Arc::try_unwrap(bundle)
                .map_or_else(|held| self.given.push(held), |own| spare.push(own));
        }
        spare.sort_by_key(|bundle| bundle.bytes.len());
        let crew = workers.crew(tasks.len());
        let tasks = tasks.into_iter().map(|task| (task, spare.pop().unwrap_or_default()));
        let mut bundles =
            crew.each_polled(tasks, workers.poll, |((number, files), mut bundle)| {
                let Bundle { bytes, spans } = &mut bundle;
                let mut end = 0;
                spans.clear();
                spans.extend(
                    files
                        .iter()
                        .map(|file| self.read(file, bytes, end).inspect(|span| end = span.end)),
                );
                (number, Arc::new(bundle))
            })?;
        bundles.sort_by_key(|&(number, _)| number);
        let bundles: Vec<_> = bundles.into_iter().map(|(_, bundle)| bundle).collect();
        self.given.extend(bundles.iter().cloned().chain(spare.into_iter().map(Arc::new)));
        Ok(bundles)
    }

    /// Puts a file's text behind the first `start` bytes, and returns where it is.
    fn read(&self, file: &File, bytes: &mut Vec<u8>, start: usize) -> Option<Range<usize>> {
        let mut stored = fs::File::open(&file.path).ok()?;
        let mut end = start;
        if file.is_packed {
            let most = self.most_bytes.min(MOST_EXPANSION * (file.size + OPENING_BYTES));
            let mut content = MultiGzDecoder::new(stored);
            while let length @ 1.. = content.read(room(bytes, end, UNPACKING_STEP)).ok()? {
                end = Some(end + length).filter(|end| end - start <= most)?;
            }
        } else {
            // A byte more shows a file that has grown.
            end +=
                stored.read(room(bytes, start, file.size + 1)).ok().filter(|&n| n == file.size)?;
        }
        let text = simdutf8::basic::from_utf8(&bytes[start..end]).ok()?;
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        (!text.starts_with(BYTE_ORDER_MARK) && self.screen.clears(text))
            .then(|| end - text.len()..end)
    }
}

fn room(bytes: &mut Vec<u8>, start: usize, length: usize) -> &mut [u8] {
    bytes.resize(bytes.len().max(start + length), 0);
    &mut bytes[start..start + length]
}
