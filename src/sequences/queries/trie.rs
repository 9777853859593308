//! Numbered sequences of symbols, which share their beginnings.

use foldhash::HashMap;

/// The node of the empty sequence.
pub const ROOT: u32 = 0;

pub struct Trie {
    edges: HashMap<(u32, u32), u32>,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    labels: Vec<u32>,
    goes_on: bool,
}

impl Trie {
    pub fn new() -> Self {
        Self { edges: HashMap::default(), nodes: vec![Node::default()] }
    }

    pub fn insert(&mut self, symbols: impl IntoIterator<Item = u32>, label: u32) {
        let end = symbols.into_iter().fold(ROOT, |node, symbol| {
            self.nodes[node as usize].goes_on = true;
            *self.edges.entry((node, symbol)).or_insert_with(|| {
                self.nodes.push(Node::default());
                self.nodes.len() as u32 - 1
            })
        });
        self.nodes[end as usize].labels.push(label);
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        0..self.nodes.len() as u32
    }

    #[inline]
    pub fn next(&self, node: u32, symbol: u32) -> Option<u32> {
        self.edges.get(&(node, symbol)).copied()
    }

    /// Whether a longer sequence passes through the node.
    #[inline]
    pub fn goes_on(&self, node: u32) -> bool {
        self.nodes[node as usize].goes_on
    }

    /// The labels of the sequences that end at the node.
    #[inline]
    pub fn labels(&self, node: u32) -> &[u32] {
        &self.nodes[node as usize].labels
    }
}
