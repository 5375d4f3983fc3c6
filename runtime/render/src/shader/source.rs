//! WGSL as a list of tokens, which is enough to tell its names apart and to change some.

use std::ops::Range;

/// The text of a shader, which need not be valid.
pub(super) struct Source<'a> {
    pub text: &'a str,
    /// Words and single marks, with no comments.
    pub tokens: Vec<Token<'a>>,
}

pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Bytes from the start.
    pub at: usize,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Part of an `enable`, a `requires` or a `diagnostic` at the top.
    Directive,
    /// The name in a declaration that is outside any function.
    Declaration,
    /// A keyword, or a word whose meaning depends on what is in scope.
    Name,
    /// A mark, a number, a member, an attribute or a builtin.
    Fixed,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Source<'a> {
        let mut tokens = split(text);
        let mut start = 0;
        while let Some("enable" | "requires" | "diagnostic") = tokens.get(start).map(|it| it.text) {
            let rest = &mut tokens[start..];
            let count = rest.iter().position(|it| it.text == ";").map_or(rest.len(), |end| end + 1);
            rest[..count].iter_mut().for_each(|token| token.role = Role::Directive);
            start += count;
        }
        cast(&mut tokens[start..]);
        Source { text, tokens }
    }

    /// The text of the token at an index, which is empty past the end.
    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Token<'a>> {
        self.tokens.iter().filter(|token| token.role == Role::Declaration)
    }

    /// Where a name is declared outside any function.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.declarations().find(|token| token.text == name).map(|token| token.at)
    }

    pub fn has_struct(&self, name: &str) -> bool {
        self.tokens.windows(2).any(|pair| pair[0].text == "struct" && pair[1].text == name)
    }

    /// Each directive, on one line.
    pub fn directives(&self) -> Vec<String> {
        let tokens = self.tokens.iter().take_while(|token| token.role == Role::Directive);
        let words = Vec::from_iter(tokens.map(|token| token.text));
        words.split_inclusive(|word| *word == ";").map(|words| words.join(" ")).collect()
    }

    /// The text after the directives, with what `change` gives in place of the token at an index.
    pub fn edited(&self, mut change: impl FnMut(usize, &Token) -> Option<String>) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for (index, token) in self.tokens.iter().enumerate() {
            if token.role == Role::Directive {
                copied = token.span().end;
            } else if let Some(new) = change(index, token) {
                edited.extend([&self.text[copied..token.at], &new]);
                copied = token.span().end;
            }
        }
        edited + &self.text[copied..]
    }
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        matches!(self.role, Role::Name | Role::Declaration)
    }

    fn span(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}') || ends_line(c)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

fn split(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (length, role) = match first {
            '/' if rest.starts_with("//") => (until(&ends_line), None),
            '/' if rest.starts_with("/*") => (comment_length(rest.as_bytes()), None),
            '0'..='9' => (until(&|c| !is_in_word(c) && c != '.'), Some(Role::Fixed)),
            _ if is_in_word(first) => (until(&|c| !is_in_word(c)), Some(Role::Name)),
            _ => (first.len_utf8(), (!is_blank(first)).then_some(Role::Fixed)),
        };
        tokens.extend(role.map(|role| Token { text: &rest[..length], at, role }));
        at += length;
    }
    tokens
}

/// Block comments nest.
fn comment_length(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// Finds which names are declarations, and which are not looked up in a scope at all.
fn cast(tokens: &mut [Token]) {
    let (mut depth, mut declarer, mut before) = (0, "", "");
    let (mut awaits_name, mut in_attribute) = (false, false);
    for index in 0..tokens.len() {
        let after = tokens.get(index + 1).map_or("", |token| token.text);
        let Token { text, ref mut role, .. } = tokens[index];
        match text {
            "{" => depth += 1,
            "}" => depth -= 1,
            ")" => in_attribute = false,
            "builtin" | "interpolate" | "diagnostic" if before == "@" => in_attribute = true,
            "fn" | "struct" | "alias" | "const" | "override" | "var" if depth == 0 => {
                (declarer, awaits_name) = (text, true);
            }
            // An address space may come between `var` and its name.
            _ if awaits_name && *role == Role::Name && !matches!(before, "<" | ",") => {
                (*role, awaits_name) = (Role::Declaration, false);
            }
            _ => {}
        }
        let is_member = before == "." || declarer == "struct" && after == ":";
        if is_member || before == "@" || in_attribute {
            *role = Role::Fixed;
        }
        before = text;
    }
}
