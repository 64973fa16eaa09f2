//! Users' text, made safe to show.

use std::borrow::Cow;

/// `text` on one line: control characters are spelled out, as in `\t`.
pub(super) fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// [`visible`] text of at most `length` characters. The middle goes, as ends tell names apart.
pub(super) fn shortened(text: &str, length: usize) -> String {
    let characters: Vec<_> = visible(text).chars().collect();
    if characters.len() <= length {
        return characters.into_iter().collect();
    }
    let (head, tail) = (&characters[..length / 2], characters.len() - (length - 1) / 2);
    head.iter().chain(&['…']).chain(&characters[tail..]).collect()
}
