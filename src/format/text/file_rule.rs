//! Choosing a file's rule among those that it gives.
//!
//! A rule is *stated* if it stands in the format's own place for it, such as RLE's header. If none
//! is stated, a [rule line](super::rule_line) above the cells gives the rule. Otherwise it is Life.
//!
//! A *replacement* is a rule that the user has asked to run instead of the file's. If there is one,
//! an unsupported or doubtful rule is no reason to refuse the file, though a faulty grid still is.

use super::rule_line::RuleLine;
use super::state_check::StateCheck;
use crate::error::{Cause, Error, Result, quote, simplify};
use crate::format::read_ahead::ReadAhead;
use crate::format::rule_files::RuleLookup;
use crate::rule::{Rule, is_rule_name};
use crate::space::Grid;

#[derive(Default)]
pub struct FileRule<'a> {
    pub replacement: Option<Rule>,
    lookup: RuleLookup,
    /// The file's content, until it has been searched for rule tables.
    content: Option<ReadAhead<'a>>,
    /// The names of the rule tables that stand above the cells.
    tables: Vec<String>,
    /// The rule so far, with the file's spelling of it.
    chosen: Option<(Rule, String)>,
    /// The spelling of the file's rule, if another stands in for it.
    unsupported: Option<String>,
    is_stated: bool,
    /// The rule lines above the cells. They are not applied yet, since a rule may still be stated.
    pending: Vec<(RuleLine, Place)>,
    /// The first rule that a title above the cells speaks of, with the number of its line.
    mention: Option<(String, u64)>,
    /// Whether the rule has been [chosen](Self::choose) for good.
    pub has_seen_cells: bool,
}

/// Where a rule line stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub line_number: u64,
    /// The line's index among the pattern's comments.
    pub comment: usize,
    /// Whether the line starts with `#` or `!`.
    pub is_marked_as_comment: bool,
}

impl<'a> FileRule<'a> {
    pub fn new(replacement: Option<&Rule>, lookup: RuleLookup) -> Self {
        Self { replacement: replacement.cloned(), lookup, ..Self::default() }
    }

    pub fn with_content(self, content: ReadAhead<'a>) -> Self {
        Self { content: Some(content), ..self }
    }

    /// Whether the file's rule is that of the table with this name.
    pub fn comes_from_table(&self, name: &str) -> bool {
        let file = self.chosen.as_ref().and_then(|(rule, _)| rule.file());
        file.is_some_and(|file| file.name == name)
    }

    pub fn rule(&self) -> Rule {
        self.chosen.as_ref().map_or_else(Rule::life, |(rule, _)| rule.clone())
    }

    pub fn state_check(&self) -> StateCheck {
        let unsupported = self.unsupported.clone();
        let keeps_only_parity =
            unsupported.as_ref().is_some_and(|name| self.reads_as_history(name));
        StateCheck { rule: self.rule(), unsupported, keeps_only_parity }
    }

    /// Whether LifeHistory stands in for an unsupported rule until the cells are converted to two
    /// states. In all of Golly's History and Super rules, the odd states are the live ones.
    fn reads_as_history(&self, spelling: &str) -> bool {
        let name = simplify(without_grid(spelling));
        (name.ends_with("history") || name.ends_with("super"))
            && self.replacement.as_ref().is_some_and(|rule| rule.states() == 2)
    }

    pub fn state(&mut self, spelling: &str) -> Result<()> {
        self.chosen = Some((self.parse(spelling)?, spelling.into()));
        self.is_stated = true;
        Ok(())
    }

    /// States a rule that cannot be written in any supported notation. This fails with `refusal`
    /// unless there is a replacement.
    pub fn state_unsupported(&mut self, refusal: Error) -> Result<()> {
        let rule = self.replacement.clone().ok_or(refusal)?;
        self.unsupported = Some(String::new());
        (self.chosen, self.is_stated) = (Some((rule.with_grid(Grid::PLANE), String::new())), true);
        Ok(())
    }

    /// Parses a rule. If it is not supported, the replacement stands in for it, on the file's grid.
    fn parse(&mut self, spelling: &str) -> Result<Rule> {
        // Even a spelling such as `B36_S23` may be the name of a table that the file brings.
        if let Some(content) = self.content.take_if(|_| is_rule_name(without_grid(spelling).trim()))
        {
            self.lookup.own.splice(..0, content.rules()?);
        }
        if let Some((rule, _)) = self.chosen.as_ref().filter(|(_, known)| known == spelling) {
            return Ok(rule.clone());
        }
        let found = self.lookup.find(spelling, Rule::parse_in_file);
        self.unsupported = found.is_err().then(|| spelling.into());
        found.or_else(|refusal| {
            // A name with `$` or `!` has swallowed some cells, and replacing it would lose them.
            let replacement = self.replacement.clone().filter(|_| !spelling.contains(['$', '!']));
            let suffix = spelling.find(':').map_or("", |colon| &spelling[colon..]);
            match (replacement, format!("Life{suffix}").parse::<Rule>()) {
                (Some(_), Ok(_)) if self.reads_as_history(spelling) => {
                    format!("LifeHistory{suffix}").parse()
                }
                (Some(replacement), Ok(life)) => Ok(replacement.with_grid(life.grid())),
                _ => Err(refusal),
            }
        })
    }

    pub fn add_line(&mut self, line: RuleLine, place: Place) -> Result<()> {
        let (spelling, is_needless) =
            (&line.spelling, self.is_stated || self.replacement.is_some());
        if !self.has_seen_cells {
            self.pending.push((line, place));
        } else if !is_needless
            && Rule::parse_in_file(spelling).ok() != Some(self.rule())
            && self.chosen.as_ref().is_none_or(|it| it.1 != *spelling)
        {
            let rule = quote(spelling);
            return Err(Error::bad_input(format!("the rule {rule} must stand before the cells")));
        }
        Ok(())
    }

    /// `find` looks for a mention in a line. It is called only while a mention could matter.
    pub fn add_mention<'t>(&mut self, find: impl FnOnce() -> Option<&'t str>, line_number: u64) {
        if !self.has_seen_cells && self.mention.is_none() {
            self.mention = find().map(|spelling| (spelling.into(), line_number));
        }
    }

    /// Takes the name of a rule table that stands in the file.
    pub fn add_table(&mut self, name: &str) -> Result<()> {
        if self.has_seen_cells {
            return self.check_table(name);
        }
        self.tables.push(name.into());
        Ok(())
    }

    /// Makes the final choice, once the cells begin. Returns the indices of the comments that gave
    /// the rule, in rising order.
    pub fn choose(&mut self) -> Result<Vec<usize>> {
        self.has_seen_cells = true;
        let mut used = Vec::new();
        for (line, place) in std::mem::take(&mut self.pending) {
            let at_its_line = |error: Error| error.at(format_args!("line {}", place.line_number));
            if self.apply(&line, place).map_err(at_its_line)? {
                used.push(place.comment);
            }
        }
        self.tables.extend(self.lookup.own.iter().map(|table| table.name.clone()));
        std::mem::take(&mut self.tables).iter().try_for_each(|name| self.check_table(name))?;
        match &self.mention {
            Some((spelling, line)) if self.chosen.is_none() && self.replacement.is_none() => {
                Err(Error::bad_input(format_args!(
                    "line {line}: {} may be the pattern's rule or only a remark; put the rule on a \
                     line of its own, after `rule = `",
                    quote(spelling)
                )))
            }
            _ => Ok(used),
        }
    }

    /// Applies a rule line, and says whether it gave the rule. If it did not, it stays a comment.
    fn apply(&mut self, line: &RuleLine, place: Place) -> Result<bool> {
        let (spelling, is_replaced) = (&line.spelling, self.replacement.is_some());
        if self.is_stated {
            let is_remark = place.is_marked_as_comment || line.may_be_a_date || is_replaced;
            let differs = |rule: Rule| rule.transition() != self.rule().transition();
            let conflicts = !is_remark && Rule::parse_in_file(spelling).is_ok_and(differs);
            return if conflicts { Err(self.conflict_with(spelling)) } else { Ok(false) };
        }
        let rule = self.parse(spelling)?;
        match &self.chosen {
            Some((chosen, _)) if *chosen == rule => Ok(true),
            Some(_) if line.may_be_a_date || is_replaced => Ok(false),
            Some(_) => Err(self.conflict_with(spelling)),
            None if line.may_be_a_date && is_replaced => Ok(false),
            None if line.may_be_a_date && rule != Rule::life() => {
                Err(Error::bad_input(format_args!(
                    "{} may be a rule or a title; put `rule = ` or `# ` before it",
                    quote(spelling)
                )))
            }
            None => {
                self.chosen = Some((rule, spelling.clone()));
                Ok(true)
            }
        }
    }

    fn conflict_with(&self, spelling: &str) -> Error {
        let (one, other) = (quote(spelling), self.rule());
        Error::bad_input(format_args!("the file gives two rules, {one} and {other}; remove one"))
    }

    /// Refuses a rule table that may be meant for the cells, though they would run in another rule.
    fn check_table(&self, name: &str) -> Result<()> {
        let is_settled = |(rule, spelling): &(Rule, String)| {
            rule.file().is_some() || simplify(without_grid(spelling)) != simplify(name)
        };
        if self.chosen.as_ref().is_some_and(is_settled) || self.replacement.is_some() {
            return Ok(());
        }
        let fault = format!(
            "the file brings its own rule table, {}, but does not run in it; give exactly that name in the \
             header, and start @RULE on a line of its own",
            quote(name)
        );
        Err(Error::new(Cause::RuleTableInFile, fault))
    }
}

fn without_grid(spelling: &str) -> &str {
    spelling.split_once(':').map_or(spelling, |(rule, _)| rule)
}
