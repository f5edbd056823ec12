//! Reading the lines of a macrocell file into a tree.

use super::nodes::{Node, Nodes};
use crate::error::{Error, Result, quote};
use crate::format::Decoder;
use crate::format::text::{Notes, StateCheck, Text, after, number, split_tag};
use crate::pattern::tile::BandSink;
use crate::pattern::tree::HIGHEST_LEVEL;
use crate::pattern::{Description, Pattern};

pub struct Macrocell(Pattern);

pub fn read(mut text: Text) -> Result<Macrocell> {
    let (mut nodes, mut states) = (Nodes::default(), None);
    text.for_each(|line, notes| match line.text.bytes().next() {
        None => Ok(()),
        Some(b'#') => read_tagged(&line.text, notes, &nodes),
        Some(b'.' | b'*' | b'$') => nodes.push(read_leaf(&line.text)?),
        Some(_) => {
            nodes.push(read_numbers(&line.text, states.get_or_insert_with(|| notes.state_check()))?)
        }
    })?;
    if let Some((root, others)) = nodes.as_slice().split_last()
        && others.iter().any(|node| node.level() >= root.level())
    {
        let fault = "the last node must be the root, and larger than all others; is it cut short?";
        return Err(text.line.locate(Error::bad_input(fault)));
    }
    let description = text.finish()?;
    let tree = nodes.to_tree(description.rule.transition().planes())?;
    Ok(Macrocell(Pattern::from_tree(tree).described(description)))
}

fn read_tagged(line: &str, notes: &mut Notes, nodes: &Nodes) -> Result<()> {
    let (tag, value) = split_tag(line);
    let rule = if tag == "#R" || tag == "#RULE" { Some(value) } else { line.strip_prefix("#R") };
    let generation = after(line, "#G").filter(|rest| !rest.starts_with(char::is_alphabetic));
    if let Some(rule) = rule {
        if !nodes.as_slice().is_empty() {
            return Err(Error::bad_input("the rule must stand before the nodes"));
        }
        notes.state_rule(rule)?;
    } else if let Some(generation) = generation {
        notes.description.generation = number(&generation.replace(',', ""), "generation")?;
    } else if tag == "#FRAMES" {
        return Err(Error::bad_input(
            "a timeline holds many patterns; delete the timeline in Golly, and save again",
        ));
    } else {
        notes.add_line(line)?;
    }
    Ok(())
}

fn read_leaf(line: &str) -> Result<Node> {
    let mut rows = [0; 8];
    for (y, row) in line.split('$').enumerate() {
        for (x, mark) in row.bytes().enumerate() {
            match mark {
                b'.' => {}
                b'*' if x < 8 && y < 8 => rows[y] |= 1 << x,
                _ => return Err(malformed(line, "a leaf is 8x8 cells, in ., * and $")),
            }
        }
    }
    Ok(Node::Bits(rows))
}

fn read_numbers(line: &str, states: &StateCheck) -> Result<Node> {
    let mut fields = line.split_ascii_whitespace().map(|field| field.parse::<u32>());
    let numbers = [(); 5].map(|()| fields.next().and_then(Result::ok));
    let ([Some(level @ 1..), Some(nw), Some(ne), Some(sw), Some(se)], None) =
        (numbers, fields.next())
    else {
        return Err(malformed(line, "a branch is a level and four node numbers"));
    };
    if level > HIGHEST_LEVEL.into() {
        return Err(Error::past_a_limit(format_args!(
            "a node of level {level} exceeds the depth limit of {HIGHEST_LEVEL}"
        )));
    }
    if level > 1 {
        return Ok(Node::Branch { level: level as u8, children: [nw, ne, sw, se] });
    }
    let [nw, ne, sw, se] = [nw, ne, sw, se].map(|state| states.check(state));
    Ok(Node::States([nw?, ne?, sw?, se?]))
}

fn malformed(line: &str, advice: &str) -> Error {
    Error::bad_input(format_args!("{} is not a node: {advice}", quote(line)))
}

impl Decoder for Macrocell {
    fn description(&self) -> &Description {
        &self.0.description
    }

    fn stream(self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        self.0.stream(sink).map(|()| self.0.description)
    }

    fn as_tree(&self) -> Option<&Pattern> {
        Some(&self.0)
    }
}
