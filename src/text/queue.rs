//! The text that waits to be tokenized, in tasks of about equal size. It is shared, not copied.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::parts::Cutting;
use super::sheet::Part;

/// The least text that a thread takes at a time.
const TASK_BYTES: usize = if cfg!(test) { 200 } else { 1 << 16 };
/// A document's end weighs as much as one token, and a token about so many bytes.
pub const BYTES_PER_TOKEN: usize = 4;

/// Texts that lie anywhere, and stay there while they wait.
pub trait Texts: Send + Sync {
    /// The text at a place.
    fn get(&self, place: usize) -> &str;
}

enum Stretch {
    /// Some bytes of the text at a place, and whether they are its document's last.
    Part(Arc<dyn Texts>, usize, Part<Range<usize>>),
    /// The whole documents at some places.
    Documents(Arc<dyn Texts>, Range<usize>),
    /// The end of a document.
    End,
}

#[derive(Default)]
pub struct Task {
    stretches: Vec<Stretch>,
    pub weight: usize,
}

impl Task {
    pub fn parts(&self) -> impl Iterator<Item = Part<&str>> + Clone {
        self.stretches.iter().flat_map(|stretch| {
            let places =
                if let Stretch::Documents(_, places) = stretch { places.clone() } else { 0..1 };
            places.map(move |place| match stretch {
                Stretch::Part(texts, place, Part { text, ends_document }) => {
                    Part { text: &texts.get(*place)[text.clone()], ends_document: *ends_document }
                }
                Stretch::Documents(texts, _) => {
                    Part { text: texts.get(place), ends_document: true }
                }
                Stretch::End => Part { text: "", ends_document: true },
            })
        })
    }
}

#[derive(Default)]
pub struct Queue {
    tasks: VecDeque<Task>,
    weight: usize,
}

impl Queue {
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn add_part(&mut self, texts: Arc<dyn Texts>) {
        let length = texts.get(0).len();
        self.push(Stretch::Part(texts, 0, Part { text: 0..length, ends_document: false }), length);
    }

    pub fn end_document(&mut self) {
        self.push(Stretch::End, BYTES_PER_TOKEN);
    }

    pub fn add_documents(
        &mut self,
        texts: &Arc<dyn Texts>,
        places: Range<usize>,
        cutting: Cutting,
    ) {
        let (mut first, mut weight) = (places.start, 0);
        for place in places.clone() {
            let bytes = texts.get(place).as_bytes();
            let is_long = bytes.len() > cutting.length;
            if is_long || weight >= TASK_BYTES {
                self.push(Stretch::Documents(texts.clone(), first..place), weight);
                (first, weight) = (place + usize::from(is_long), 0);
            }
            if !is_long {
                weight += bytes.len() + BYTES_PER_TOKEN;
                continue;
            }
            let mut start = 0;
            for end in cutting.ends(bytes) {
                let part = Part { text: start..end, ends_document: end == bytes.len() };
                self.push(Stretch::Part(texts.clone(), place, part), end - start);
                start = end;
            }
        }
        self.push(Stretch::Documents(texts.clone(), first..places.end), weight);
    }

    /// The first tasks that have this weight, or all.
    pub fn take(&mut self, weight: usize) -> Vec<Task> {
        let (mut tasks, left) = (Vec::new(), self.weight.saturating_sub(weight));
        while (left == 0 || self.weight > left)
            && let Some(task) = self.tasks.pop_front()
        {
            self.weight -= task.weight;
            tasks.push(task);
        }
        tasks
    }

    fn push(&mut self, stretch: Stretch, weight: usize) {
        if weight == 0 {
            return;
        }
        if self.tasks.back().is_none_or(|task| task.weight >= TASK_BYTES) {
            self.tasks.push_back(Task::default());
        }
        let task = self.tasks.back_mut().expect("a task");
        task.stretches.push(stretch);
        task.weight += weight;
        self.weight += weight;
    }
}
