//! Running text such as CLAWS's `cat_NN1` or the Brown Corpus's `cat/nn`.

use std::borrow::Cow;

use super::{Format, Lines, Places, places};
use crate::annotated::characters::{is_name_character, is_space, runs, split_name, trim};
use crate::annotated::parser::{Fault, Parser};
use crate::annotated::passage::{Draft, LONGEST_SENTENCE, Word};

const SEPARATORS: [char; 3] = ['/', '_', '|'];

/// Words with their tags.
pub struct Tagged {
    /// The number of parts of a token, or 0 for a word and its tag.
    width: usize,
    places: Places,
}

impl Tagged {
    /// A parser for tokens with these parts, or else with a word and its tag.
    pub fn parser(columns: &[String]) -> Box<dyn Parser> {
        Self { width: columns.len(), places: places(columns) }.into_parser()
    }

    /// The form, the lemma and the tag.
    #[inline]
    fn parts<'a>(&self, token: &'a str) -> Option<[&'a str; 3]> {
        if self.width > 0 {
            let parts = cut(token, self.width)?;
            return Some(self.places.map(|place| place.map_or("", |place| parts[place])));
        }
        let around = |is_mark: fn(u8) -> bool| {
            let at = token.bytes().rposition(is_mark)?;
            (at > 0 && at + 1 < token.len()).then(|| [&token[..at], "", &token[at + 1..]])
        };
        around(|byte| byte == b'_' || byte == b'/').or_else(|| around(|byte| byte == b'|'))
    }
}

impl Format for Tagged {
    type State = ();
    const LONGEST_SENTENCE: usize = LONGEST_SENTENCE;

    fn read(&self, (): &mut (), line: &str, _: Lines, draft: &mut Draft) -> Result<(), Fault> {
        if trim(line).is_empty() {
            draft.end_sentence();
        }
        for_each_token(line, |token| {
            let [form, lemma, tag] =
                self.parts(token).ok_or_else(|| Fault::Untagged(token.into()))?;
            let word = Word { form: &unescaped(form), lemma, tag, fine_tag: tag };
            if tag != "-NONE-" {
                draft.append(word);
                if word.ends_sentence() {
                    draft.end_sentence();
                }
            } else if word.ends_sentence() {
                draft.end_any_sentence();
            }
            Ok(())
        })
    }

    fn finish((): &mut (), draft: &mut Draft) -> Result<(), Fault> {
        draft.end_any_sentence();
        Ok(())
    }
}

/// Visits what should be tagged in a line: no speaker, element, bracket or Treebank's notice.
pub fn for_each_token<E>(line: &str, visit: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
    if line.starts_with("*x*") {
        return Ok(());
    }
    let is_speaker =
        |label: &str| label.len() > 1 && label.ends_with(':') && !label.contains(SEPARATORS);
    let said = match line.trim_start_matches(is_space).split_once(is_space) {
        Some((label, said)) if is_speaker(label) => said,
        _ => line,
    };
    runs(&without_elements(said)).filter(|token| !is_structure(token)).try_for_each(visit)
}

/// So many parts of a token, between marks of one kind.
pub fn cut(token: &str, width: usize) -> Option<Vec<&str>> {
    SEPARATORS.iter().find_map(|&mark| {
        let mut parts: Vec<_> = token.rsplitn(width, mark).collect();
        parts.reverse();
        (parts.len() == width && !parts.contains(&"")).then_some(parts)
    })
}

/// A form without the Penn Treebank's escapes.
#[inline]
pub(super) fn unescaped(form: &str) -> Cow<'_, str> {
    match form {
        "-LRB-" => "(".into(),
        "-RRB-" => ")".into(),
        "-LSB-" => "[".into(),
        "-RSB-" => "]".into(),
        "-LCB-" => "{".into(),
        "-RCB-" => "}".into(),
        _ if form.bytes().any(|byte| byte == b'\\') => {
            form.replace("\\/", "/").replace("\\*", "*").into()
        }
        _ => form.into(),
    }
}

/// The brackets of chunks, the lines between paragraphs, and the mark that starts a sentence.
#[inline]
fn is_structure(token: &str) -> bool {
    match token.as_bytes() {
        [b'[', label @ ..] | [label @ .., b']'] => {
            label.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'-'))
        }
        [first @ (b'=' | b'-'), rest @ ..] => {
            rest.len() > 1 && rest.iter().all(|byte| byte == first)
        }
        other => other == b"^",
    }
}

fn without_elements(line: &str) -> Cow<'_, str> {
    let (mut kept, mut done) = (String::new(), 0);
    for (at, _) in line.match_indices('<') {
        let starts_token = line[..at].chars().next_back().is_none_or(is_space);
        if let Some(rest) = after_element(&line[at + 1..], starts_token) {
            kept.extend([&line[done..at], " "]);
            done = line.len() - rest.len();
        }
    }
    if done == 0 { line.into() } else { (kept + &line[done..]).into() }
}

/// What follows a tag, given what follows its `<`. Only a closing tag may touch the word before it.
fn after_element(tag: &str, starts_token: bool) -> Option<&str> {
    let standing_free = || {
        let (_, rest) = split_name(tag.strip_prefix('/').unwrap_or(tag))?;
        if rest.starts_with(is_space) {
            rest[rest.find(['<', '>'])?..].strip_prefix('>')
        } else {
            rest.strip_prefix('/').unwrap_or(rest).strip_prefix('>')
        }
    };
    let closing = || {
        let name = tag.strip_prefix('/').filter(|name| name.starts_with(is_name_character))?;
        let rest = name.trim_start_matches(is_name_character).strip_prefix('>')?;
        rest.chars().next().is_none_or(is_space).then_some(rest)
    };
    starts_token.then(standing_free).flatten().or_else(closing)
}
