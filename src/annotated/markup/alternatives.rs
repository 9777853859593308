//! Keeps one of the alternatives that TEI offers in a `choice` or in an entry of an apparatus.

use std::mem::take;
use std::ops::Range;

use super::tape::{Element, Step, Tape};

/// The rank of an alternative in an offer. Of those with the highest, the first is read.
fn rank(offer: &str, name: &str) -> Option<u8> {
    match (offer, name) {
        ("choice", "sic" | "orig" | "abbr" | "am") | ("app", "rdg") => Some(1),
        ("choice", "unclear" | "seg" | "w" | "choice") | ("app", "lem") => Some(2),
        ("choice", "corr" | "reg" | "expan" | "ex" | "supplied") => Some(3),
        _ => None,
    }
}

/// An open `choice` or `app`. Its places are those of the steps that are held back.
struct Offer {
    name: &'static str,
    depth: usize,
    start: usize,
    /// The depth, rank and start of the alternative that is open.
    current: Option<(usize, u8, usize)>,
    best: Option<(u8, Range<usize>)>,
}

/// Passes steps on, but holds back those of an offer until its best alternative is known.
#[derive(Default)]
pub struct Alternatives {
    depth: usize,
    offers: Vec<Offer>,
    held: Tape,
}

impl Alternatives {
    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn follow(&mut self, step: Step<&str>, mut pass: impl FnMut(Step<&str>)) {
        match &step {
            Step::Start(element) => self.start(element),
            Step::Text(_) => {}
            Step::End => self.depth = self.depth.saturating_sub(1),
        }
        if self.offers.is_empty() {
            return pass(step);
        }
        if matches!(step, Step::End) {
            self.end();
        } else {
            self.held.push(step);
        }
        if self.offers.is_empty() {
            take(&mut self.held).steps().for_each(pass);
        }
    }

    #[inline]
    fn start(&mut self, element: &Element<&str>) {
        self.depth += 1;
        let (name, depth, place) = (element.name.text, self.depth, self.held.len());
        if let Some(offer) = self.offers.last_mut().filter(|offer| offer.current.is_none())
            && let Some(rank) = rank(offer.name, name)
        {
            offer.current = Some((depth, if element.is_dropped { 0 } else { rank }, place));
        }
        if matches!(name, "choice" | "app") {
            self.offers.push(Offer { name, depth, start: place + 1, current: None, best: None });
        }
    }

    fn end(&mut self) {
        let depth = self.depth + 1;
        // Other kinds of XML have elements of these names, but no alternatives in them.
        if let Some(Offer { start, best: Some((_, best)), .. }) =
            self.offers.pop_if(|offer| offer.depth == depth)
        {
            self.held.keep(start, best);
        }
        self.held.push(Step::End);
        if let Some(offer) = self.offers.last_mut()
            && let Some((_, rank, start)) = offer.current.take_if(|current| current.0 == depth)
            && offer.best.as_ref().is_none_or(|best| rank > best.0)
        {
            offer.best = Some((rank, start..self.held.len()));
        }
    }
}
