//! What the encoder looks out for on its way, so that the caller can refuse the text or note it.

use std::sync::{Arc, OnceLock};

use regex::Regex;

/// A pattern for garbled words. ASCII never is, so most corpora need not wait for its compiling.
/// Clones share the compiled pattern.
#[derive(Clone, Default)]
pub struct Garbled {
    pattern: Option<String>,
    regex: Arc<OnceLock<Regex>>,
}

impl Garbled {
    /// By default there is no pattern, and nothing is garbled.
    pub fn new(pattern: String) -> Self {
        Self { pattern: Some(pattern), regex: Arc::default() }
    }

    /// Whether the text has a garbled word.
    pub fn is_in(&self, text: &str) -> bool {
        self.pattern.as_ref().filter(|_| !text.is_ascii()).is_some_and(|pattern| {
            self.regex.get_or_init(|| Regex::new(pattern).expect("a valid pattern")).is_match(text)
        })
    }
}

/// What was seen in some text. A document is given by how many ended before it.
#[derive(Default)]
pub struct Seen {
    /// The first text with a garbled word, and its document.
    pub garbled: Option<(usize, String)>,
    /// The documents in which many words are broken at line ends.
    pub hyphenated: Vec<usize>,
}

impl Seen {
    /// Adds what was seen in later text, before which so many documents ended.
    pub(super) fn append(&mut self, later: Self, documents: usize) {
        let garbled = later.garbled.map(|(document, text)| (documents + document, text));
        self.garbled = self.garbled.take().or(garbled);
        self.hyphenated.extend(later.hyphenated.iter().map(|document| documents + document));
    }
}
