//! Two words with a period or colon but no space between them, which Unicode takes for one.

/// Where `word` has such a mark. Abbreviations, file names, hosts and dotted code have none.
pub fn mark_in(word: &str) -> Option<usize> {
    let is_mark = |byte: u8| matches!(byte, b'.' | b':');
    let at = word.bytes().position(is_mark)?;
    let (left, right) = (&word[..at], &word[at + 1..]);
    if right.bytes().any(is_mark) || !right.starts_with(char::is_alphabetic) {
        return None;
    }
    let letters = left.chars().count();
    let is_glued = if word.as_bytes()[at] == b'.' {
        let mut rest = right.chars();
        let is_capitalized = rest.next().is_some_and(char::is_uppercase)
            && rest.next().map_or(matches!(right, "I" | "A"), |c| c.is_lowercase() || c == '\'');
        letters > 1 && is_capitalized
    } else {
        // Swedish and Finnish inflect abbreviations so (EU:n, tv:n), and German has Leser:innen.
        letters > 2
            && !left.ends_with(char::is_uppercase)
            && right != "in"
            && !right.starts_with("innen")
    };
    is_glued.then_some(at)
}
