//! Which words of a vocabulary fit each of many patterns.
//!
//! All wildcards form one trie, which a word goes through once. A regular expression joins it
//! with wildcards for the letters that it requires, and is run only on the words that have them.

use regex::Regex;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Hir, HirKind};

use super::lists::Lists;
use super::trie::{ROOT, Trie};
use crate::base::workers::{Interrupted, Workers};

/// The symbols for `?` and `*`, which are no characters.
const ANY: u32 = char::MAX as u32 + 1;
const RUN: u32 = ANY + 1;
const WORDS_PER_TASK: usize = if cfg!(test) { 3 } else { 1 << 10 };

/// A set of whole words.
pub struct Pattern {
    globs: Vec<Vec<u32>>,
    /// What a word that fits a glob must match as well.
    regex: Option<Regex>,
}

impl Pattern {
    /// The words that fit any of these, with `?` for a character, `*` for a run and `\` to escape.
    pub fn wildcards(globs: &[impl AsRef<str>]) -> Self {
        let symbols = |glob: &str| {
            let (mut symbols, mut chars) = (Vec::new(), glob.chars());
            while let Some(c) = chars.next() {
                symbols.push(match c {
                    '?' => ANY,
                    '*' => RUN,
                    '\\' => chars.next().unwrap_or(c).into(),
                    _ => c.into(),
                });
            }
            symbols
        };
        Self { globs: globs.iter().map(|glob| symbols(glob.as_ref())).collect(), regex: None }
    }

    /// The words that a regular expression matches from start to end.
    pub fn regex(source: &str) -> Result<Self, regex::Error> {
        let hir =
            regex_syntax::parse(source).map_err(|why| regex::Error::Syntax(why.to_string()))?;
        let regex = Regex::new(&format!("^(?:{source})$"))?;
        Ok(Self { globs: required(&hir), regex: Some(regex) })
    }
}

/// The byte at which a regular expression is malformed, and why.
pub fn regex_fault(source: &str) -> Option<(usize, String)> {
    Some(match regex_syntax::parse(source).err()? {
        regex_syntax::Error::Parse(why) => (why.span().start.offset, why.kind().to_string()),
        regex_syntax::Error::Translate(why) => (why.span().start.offset, why.kind().to_string()),
        other => (0, other.to_string()),
    })
}

/// Globs of which every match fits one, from the longest letters that it must have anywhere.
fn required(hir: &Hir) -> Vec<Vec<u32>> {
    const MOST_GLOBS: usize = 32;
    const INNER_PARTS: usize = 4;
    let globs = |hir: &Hir, kind: ExtractKind, before: &[u32], after: &[u32]| {
        let is_prefix = kind.is_prefix();
        let found = Extractor::new().kind(kind).limit_total(MOST_GLOBS).extract(hir);
        let globs = found.literals()?.iter().map(|literal| {
            // A long literal may have been cut inside a character.
            let mut chunks = literal.as_bytes().utf8_chunks();
            let chunk = if is_prefix { chunks.next() } else { chunks.last() };
            let letters = chunk.map_or("", |chunk| chunk.valid()).chars().map(u32::from);
            before.iter().copied().chain(letters).chain(after.iter().copied()).collect()
        });
        Some((found.min_literal_len(), globs.collect()))
    };
    let parts = if let HirKind::Concat(parts) = hir.kind() { &parts[..] } else { &[] };
    let inner = (0..parts.len()).map(|first| {
        let some = parts[first..].iter().take(INNER_PARTS).cloned().collect();
        globs(&Hir::concat(some), ExtractKind::Prefix, &[RUN], &[RUN])
    });
    let ends = [
        globs(hir, ExtractKind::Suffix, &[RUN], &[]),
        globs(hir, ExtractKind::Prefix, &[], &[RUN]),
    ];
    let best = inner.chain(ends).flatten().max_by_key(|&(length, _)| length);
    best.map_or_else(|| vec![vec![RUN]], |(_, globs)| globs)
}

/// For each pattern, the numbers of the words that fit it, in rising order.
pub fn match_words(
    words: &[&str],
    patterns: &[Pattern],
    workers: &Workers,
) -> Result<Lists<u32>, Interrupted> {
    let globs = Globs::new(patterns);
    let found = workers.map(words.len().div_ceil(WORDS_PER_TASK), 1, |task| {
        let (mut found, mut active, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        let own = words.iter().enumerate().skip(task * WORDS_PER_TASK).take(WORDS_PER_TASK);
        for (number, word) in own {
            globs.walk(word, &mut active, &mut spare);
            spare.clear();
            spare.extend(active.iter().flat_map(|&node| globs.trie.labels(node)));
            spare.sort_unstable();
            spare.dedup();
            let confirmed = spare.iter().filter(|&&pattern| {
                patterns[pattern as usize].regex.as_ref().is_none_or(|regex| regex.is_match(word))
            });
            found.extend(confirmed.map(|&pattern| (pattern, number as u32)));
        }
        found
    })?;
    Ok(Lists::gather(patterns.len(), found.iter().flatten().copied()))
}

/// The trie of all globs, as an automaton that is in several nodes at once.
struct Globs {
    trie: Trie,
    /// For each node, where `?` and `*` lead from it.
    wild: Vec<[Option<u32>; 2]>,
    /// Whether `*` leads to the node, which any character therefore leaves active.
    stays: Vec<bool>,
}

impl Globs {
    fn new(patterns: &[Pattern]) -> Self {
        let mut trie = Trie::new();
        for (pattern, label) in patterns.iter().zip(0..) {
            for glob in &pattern.globs {
                trie.insert(glob.iter().copied(), label);
            }
        }
        let wild: Vec<_> =
            trie.nodes().map(|node| [ANY, RUN].map(|symbol| trie.next(node, symbol))).collect();
        let mut stays = vec![false; wild.len()];
        wild.iter().filter_map(|&[_, run]| run).for_each(|node| stays[node as usize] = true);
        Self { trie, wild, stays }
    }

    /// Leaves in `active` the nodes that the whole word leads to.
    fn walk(&self, word: &str, active: &mut Vec<u32>, before: &mut Vec<u32>) {
        active.clear();
        self.enter(ROOT, active);
        for letter in word.chars() {
            std::mem::swap(active, before);
            active.clear();
            active.extend(before.iter().filter(|&&node| self.stays[node as usize]));
            for &node in before.iter() {
                let steps = [self.trie.next(node, letter.into()), self.wild[node as usize][0]];
                steps.into_iter().flatten().for_each(|next| self.enter(next, active));
            }
        }
    }

    /// Activates a node, and those after any `*` that follows it, since a run may be empty.
    fn enter(&self, mut node: u32, active: &mut Vec<u32>) {
        active.push(node);
        while let Some(next) = self.wild[node as usize][1]
            && !active.contains(&next)
        {
            active.push(next);
            node = next;
        }
    }
}
