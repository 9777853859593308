//! Entities such as `&eacute;`, whose meanings the caller knows.

use std::sync::RwLock;

use foldhash::HashMap;

use super::characters::is_word_character;

const LONGEST_NAME: usize = 32;

type Meaning = dyn Fn(&str) -> Option<String> + Send + Sync;

/// Asks the caller once what each entity stands for.
pub struct Entities {
    meaning: Box<Meaning>,
    known: RwLock<HashMap<String, String>>,
}

impl Entities {
    /// `meaning` gets an entity with its `&` and `;`, on any thread.
    pub fn new(meaning: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { meaning: Box::new(meaning), known: RwLock::default() }
    }

    /// The cell with each entity replaced that has a meaning.
    pub(super) fn unescape(&self, cell: &str) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for (at, _) in cell.match_indices('&') {
            let name = cell[at + 1..].strip_prefix('#').unwrap_or(&cell[at + 1..]);
            let end =
                name.char_indices().take(LONGEST_NAME + 1).find(|&(_, c)| !is_word_character(c));
            if let Some((length @ 1.., ';')) = end {
                text.push_str(&cell[done..at]);
                done = cell.len() - name.len() + length + 1;
                text.push_str(self.look_up(&cell[at..done]).as_deref().unwrap_or(&cell[at..done]));
            }
        }
        text + &cell[done..]
    }

    pub(super) fn look_up(&self, entity: &str) -> Option<String> {
        let known = self.known.read().expect("no panic with the lock").get(entity).cloned();
        known.or_else(|| {
            let meaning = (self.meaning)(entity)?;
            let mut known = self.known.write().expect("no panic with the lock");
            Some(known.entry(entity.into()).or_insert(meaning).clone())
        })
    }
}
