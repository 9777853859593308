//! Holds the cached encoder to the plain rules.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use regex::Regex;
use unicode_normalization::is_nfkc;
use unicode_segmentation::UnicodeSegmentation;

use super::batch::Output;
use super::letters::is_plain_letter;
use super::*;
use crate::base::workers::Workers;

/// Bits of text that meet every rule of word boundaries, case, normal form and sentence ends.
#[rustfmt::skip]
const BITS: [&str; 90] = [
    "a", "The", "I", "J", "Mr", "antidisestablishmentarianism", "3", "14", " ", " ", " ", "\n",
    "\n", "\r", "\t", "\0", "\x0c", ".", ".", ",", ":", ";", "'", "\"", "_", "-", "!", "(", "’",
    "“", "—", "…", "é", "e\u{301}", "\u{301}", "İ", "Σ", "ß", "ﬁ", "слово", "ג", "कि", "\u{93f}",
    "猫", "喜欢", "แมว", "カ", "한", "。", "\u{a0}", "\u{202f}", "\u{ad}", "\u{feff}", "\u{200d}", "😀",
    "½", "·", "\u{200b}", "&amp;", "&#39;", "&", "lt;", "<br />", "<i>", "</p>", "<", "3", "@", "#",
    "/", "http://", "www.", "WWW.", "t.co", "me@x.org", "early.Then", ":)", ":D", "-_-", "=", ")",
    "-\n", "\u{ad}\n", "ـ", "׳", "״", "\u{fe0f}", "\u{200c}", " ", " ",
];

fn random_text(random: &mut Xoshiro256PlusPlus) -> String {
    let length = random.next_u32() % 90;
    (0..length).map(|_| BITS[random.next_u32() as usize % BITS.len()]).collect()
}

fn each_kind_of_rules() -> [Rules; 11] {
    let usual = Rules::default;
    [
        usual(),
        Rules { keep_case: true, keep_numbers: true, ..usual() },
        Rules { keep_punctuation: true, ..usual() },
        Rules { keep_underscores: true, ..usual() },
        Rules { keep_emoji: true, keep_urls: true, ..usual() },
        Rules { join_hyphens: true, ..usual() },
        Rules { unicode_only: true, ..usual() },
        Rules { apostrophes: Apostrophes::Split, ..usual() },
        Rules { apostrophes: Apostrophes::Keep, normalization: Normalization::None, ..usual() },
        Rules { normalization: Normalization::Nfkc, ..usual() },
        Rules { language: "tr".parse().ok(), ..usual() },
    ]
}

fn held(text: &str) -> Arc<Strings> {
    Arc::new([text].into_iter().collect())
}

fn encode(encoder: &mut Encoder, threads: usize) {
    let levels = crate::base::simd::available();
    encoder
        .encode(usize::MAX, levels[threads % levels.len()].1, &Workers::unwatched(threads))
        .unwrap();
}

fn spelled(encoder: &mut Encoder) -> Vec<(String, u8)> {
    let batch = encoder.take();
    let words = encoder.vocabulary();
    batch.tokens.iter().map(|&id| words.get(id as usize).to_owned()).zip(batch.gaps).collect()
}

#[test]
fn the_encoder_gives_the_tokens_and_gaps_of_the_rules() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for rules in each_kind_of_rules() {
        let mut encoder = Encoder::new(rules.clone(), Garbled::default());
        for _ in 0..1500 {
            let (text, mut expected) = (random_text(&mut random), Vec::new());
            rules.tokens(&text, |word, _, gap| expected.push((word.to_owned(), gap)));
            encoder.add_text(held(&text));
            encoder.end_document();
            encode(&mut encoder, 1);
            assert_eq!(spelled(&mut encoder), expected, "in {text:?}");
        }
    }
}

#[test]
fn threads_give_the_numbers_of_one_plain_pass() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let pattern = Rules { pattern: Regex::new(r"\w+").ok(), ..Rules::default() };
    for (rules, threads) in each_kind_of_rules().into_iter().chain([pattern]).zip(1..) {
        let mut encoder = Encoder::new(rules.clone(), Garbled::default());
        let (mut words, mut expected) = (Vocabulary::default(), Output::default());
        for _ in 0..4 {
            for _ in 0..400 {
                match random.next_u32() % 150 {
                    0 => {
                        encoder.add_token("given", SENTENCE);
                        expected.push(words.id("given"), SENTENCE);
                    }
                    1..10 => {
                        let texts: Strings = (0..5).map(|_| random_text(&mut random)).collect();
                        for text in texts.at(0..5) {
                            rules.tokens(text, |word, _, gap| expected.push(words.id(word), gap));
                            expected.end_document();
                        }
                        encoder.add_documents(&(Arc::new(texts) as _), 0..5, 10_000);
                    }
                    10..50 => {
                        encoder.end_document();
                        expected.end_document();
                    }
                    _ => {
                        let text = random_text(&mut random);
                        encoder.add_text(held(&text));
                        let push = |word: &str, _, gap| expected.push(words.id(word), gap);
                        expected.gap |= rules.tokens(&text, push);
                    }
                }
            }
            encode(&mut encoder, threads);
            assert_eq!(encoder.take(), std::mem::take(&mut expected.batch));
        }
        let numbered = encoder.vocabulary();
        assert!(numbered.at(0..numbered.len()).eq(words.words(0)));
    }
}

#[test]
fn plain_letters_need_no_segmenting_and_are_lowered_like_any_other() {
    let letters: String = ('\0'..=char::MAX).filter(|&c| is_plain_letter(c)).collect();
    assert!(is_nfkc(&letters));
    assert!(letters.chars().all(char::is_alphabetic));
    assert_eq!(letters.split_word_bounds().count(), 1);
    for letter in letters.chars().map(String::from) {
        assert_eq!(Rules::default().spell(&letter), letter.to_lowercase());
    }
}

#[test]
fn a_full_cache_changes_nothing() {
    let word = |n: u32| format!("W{n}");
    let mut encoder = Encoder::default();
    for first in (0..100_000).step_by(10_000) {
        let words: Vec<_> = (first..first + 10_000).map(word).collect();
        encoder.add_text(held(&format!("a—b {} ", words.join(" "))));
        encode(&mut encoder, 1);
        assert!(encoder.take().tokens.into_iter().eq((0..2).chain(first + 2..first + 10_002)));
    }
}

#[test]
fn a_removed_word_leaves_its_mark_across_batches_but_not_documents() {
    let mut encoder = Encoder::default();
    let mut add = |text: &str, ends_document: bool| {
        encoder.add_text(held(text));
        if ends_document {
            encoder.end_document();
        }
        encode(&mut encoder, 1);
        let forms: Vec<String> = encoder.new_forms().map(str::to_owned).collect();
        encoder.rewrite(
            forms.iter().map(|form| (form != "of").then_some(form.as_str())),
            &Workers::unwatched(1),
        );
        spelled(&mut encoder)
    };
    assert_eq!(add("cup. Of", false), [("cup".to_owned(), 0)]);
    assert_eq!(add(" tea of", true), [("tea".to_owned(), SENTENCE | REMOVED | PUNCTUATION)]);
    assert_eq!(add("cup", true), [("cup".to_owned(), 0)]);
}
