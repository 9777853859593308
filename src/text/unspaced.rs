//! Dictionary segmentation of Chinese, Japanese, Thai, Lao, Khmer and Burmese.

use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::options::WordBreakInvariantOptions;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

/// The segmenter's time is quadratic in the length of a run, so it sees this many bytes at most.
const WINDOW: usize = 1024;

static SEGMENTER: LazyLock<WordSegmenterBorrowed<'static>> =
    LazyLock::new(|| WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()));

/// Whether `c` belongs to a script that puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '々'..='〇' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Cuts all of `text` into words and what lies between them.
pub fn segments(text: &str, emit: &mut impl FnMut(Range<usize>)) {
    let mut start = 0;
    while start < text.len() {
        let (first, last) = (start, char_boundary(text, start + WINDOW));
        for end in SEGMENTER.segment_str(&text[first..last]).skip(1) {
            emit(start..first + end);
            start = first + end;
            // Words near the window's edge may be cut short: leave them to the next window.
            if last < text.len() && end > WINDOW * 3 / 4 {
                break;
            }
        }
    }
}

fn char_boundary(text: &str, at_most: usize) -> usize {
    (0..=at_most.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
