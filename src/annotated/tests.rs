//! The events must not depend on the threads or on where the text is cut. Chunks are tiny here.

use std::fmt::Write;

use super::characters::cells;
use super::lines::{Bracketed, Conllu, Tagged, Vertical};
use super::markup::Markup;
use super::{Analyses, Entities, Event, Parser, Word, parse_all};
use crate::base::workers::Workers;

/// The events as text, with `|` for the end of a sentence.
fn read(mut parser: Box<dyn Parser>, text: &str, step: usize, threads: usize) -> String {
    let (mut told, characters) = (String::new(), text.chars().collect::<Vec<_>>());
    for part in characters.chunks(step).chain([&[][..]]) {
        parser.input().text.extend(part);
        parser.input().is_last = part.is_empty();
        parse_all(vec![parser.as_mut()], &Analyses::default(), &Workers::unwatched(threads))
            .unwrap();
        for (line, event) in parser.take() {
            let Event::Passage(passage) = event else {
                write!(told, "{line}:{event:?} ").unwrap();
                continue;
            };
            for token in passage.tokens() {
                let Some(token) = token else {
                    told.push('|');
                    continue;
                };
                let Word { lemma, tag, .. } = Word::of(token.key);
                write!(told, "[{lemma}/{tag}]").unwrap();
                token.show(&mut told);
            }
        }
    }
    told
}

/// What a text gives when it is read at once, after a check that it always does.
fn told(parser: impl Fn() -> Box<dyn Parser>, text: &str) -> String {
    let whole = read(parser(), text, usize::MAX, 1);
    for (step, threads) in [(1, 1), (7, 2), (333, 3), (usize::MAX, 2)] {
        assert_eq!(read(parser(), text, step, threads), whole, "{step} {threads}");
    }
    whole
}

fn entities() -> Entities {
    Entities::new(|entity| (entity == "&eacute;").then(|| "é".into()))
}

#[test]
fn cells_are_those_of_a_plain_split() {
    for length in 0..140 {
        for every in [1, 2, 5, 63, 64, 65] {
            let line: String =
                (1..=length).map(|at| if at % every == 0 { '\t' } else { 'a' }).collect();
            let source = line.clone() + &"\t".repeat(length % 70);
            assert!(cells(&source[..length], &source).eq(line.split('\t')));
        }
    }
}

#[test]
fn a_sentence_of_tagged_text_runs_over_lines() {
    let text = "\u{feff}It_PRP\r\n's/VBZ\r<s> é|X\n,_,\r\n\r\n".repeat(30) + "bare";
    let expected = "[/PRP]It[/VBZ]'s [/X]é[/,], |".repeat(30) + "151:Fault(Untagged(\"bare\")) ";
    assert_eq!(told(|| Tagged::parser(&[]), &text), expected);
}

#[test]
fn an_endless_sentence_is_cut() {
    let found = read(Tagged::parser(&[]), &"a/b c/d e/f\n".repeat(7000), usize::MAX, 2);
    let lengths: Vec<_> = found.split('|').map(|sentence| sentence.matches('[').count()).collect();
    assert_eq!(lengths, [10_000, 10_000, 1000, 0]);
}

#[test]
fn chunks_that_start_in_a_dropped_element_are_read_again() {
    let parser = || {
        let given = ["form", "tag"].map(String::from).into();
        let dropped = vec!["note".into()];
        Vertical { given, usual: Default::default(), dropped, entities: entities() }.parser()
    };
    let part = format!("caf&eacute;\tN\n<g/>\ns\tS\n<note>\n{}</note>\n", "no\tN\n".repeat(20));
    assert_eq!(told(parser, &part.repeat(9)), "[/N]café[/S]s |".repeat(9));
}

#[test]
fn columns_may_change_within_a_treebank() {
    let first = "# global.columns = ID FORM\n".to_owned() + &"1-2\tdu\n1\tde\n2\tle\n\n".repeat(20);
    let second = "# newdoc\n\n# global.columns = UPOS FORM\n".to_owned() + &"X\ta\n\n".repeat(40);
    let expected = "[/]du [/]|".repeat(20) + "85:Document([]) " + &"[/X]a |".repeat(40);
    assert_eq!(told(Conllu::parser, &(first + &second)), expected);
}

#[test]
fn a_tree_that_is_never_closed_is_blamed_where_it_starts() {
    let text = "(S\n(N a)\n(V b))\n".repeat(20) + "(S\n" + &"(X *T*-1)\n".repeat(30);
    assert_eq!(told(Bracketed::parser, &text), "[/N]a [/V]b |".repeat(20) + "61:Fault(OpenTree) ");
}

#[test]
fn markup_may_be_cut_inside_a_comment() {
    let word = "<w lemma='a'>caf&eacute;<!-- </w> and </w> again --><![CDATA[</s>]]></w>";
    let text = format!("<TEI><body>{}</body></TEI>", word.repeat(20));
    let expected = format!("0:Document([]) {}||", "[a/]café</s> ".repeat(20));
    assert_eq!(told(|| Box::new(Markup::xml(Vec::new(), entities())), &text), expected);
}
