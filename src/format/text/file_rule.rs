//! Choosing a file's rule among those that it mentions.
//!
//! A rule is *stated* in the place that the format has for it, such as RLE's header. Failing that, a
//! [rule line](super::rule_line) above the cells gives it. A *replacement* is the rule that the user
//! will run in place of the file's. With one, nothing about the file's rule is a reason to refuse,
//! except a faulty grid.

use super::rule_line::RuleLine;
use crate::error::{Cause, Error, Result, quote, simplify};
use crate::rule::Rule;
use crate::space::Grid;

#[derive(Default)]
pub struct FileRule {
    replacement: Option<Rule>,
    /// The names of the rule tables that came with the file.
    tables: Vec<String>,
    /// The rule so far, with the file's spelling of it.
    chosen: Option<(Rule, String)>,
    is_stated: bool,
    /// The rule lines above the cells. They wait, since a rule may yet be stated.
    waiting: Vec<Waiting>,
    has_cells_above: bool,
}

/// Where a rule line stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub line_number: u64,
    /// Its index among the pattern's comments.
    pub comment: usize,
    /// Whether it starts with `#` or `!`.
    pub is_marked_as_comment: bool,
}

struct Waiting {
    spelling: String,
    may_be_a_date: bool,
    place: Place,
}

impl FileRule {
    pub fn new(replacement: Option<&Rule>, tables: Vec<String>) -> Self {
        Self { replacement: replacement.cloned(), tables, ..Self::default() }
    }

    pub fn rule(&self) -> Rule {
        self.chosen.as_ref().map_or_else(Rule::life, |(rule, _)| rule.clone())
    }

    pub fn state(&mut self, spelling: &str) -> Result<()> {
        self.chosen = Some((self.parse(spelling)?, spelling.into()));
        self.is_stated = true;
        Ok(())
    }

    /// States a rule that has no spelling here, and so can only be replaced.
    pub fn state_unsupported(&mut self, refusal: Error) -> Result<()> {
        let rule = self.replacement.clone().ok_or(refusal)?;
        (self.chosen, self.is_stated) = (Some((rule.with_grid(Grid::PLANE), String::new())), true);
        Ok(())
    }

    /// The replacement stands in for a rule that is not known, on the grid that the file names.
    fn parse(&self, spelling: &str) -> Result<Rule> {
        spelling.parse().or_else(|refusal| {
            // Cells that ran into the rule's name must not be dropped with it.
            let replacement = self.replacement.clone().filter(|_| !spelling.contains(['$', '!']));
            let suffix = spelling.find(':').map_or("", |colon| &spelling[colon..]);
            match (replacement, format!("Life{suffix}").parse::<Rule>()) {
                (Some(replacement), Ok(life)) => Ok(replacement.with_grid(life.grid())),
                _ => Err(refusal),
            }
        })
    }

    pub fn add_line(&mut self, line: RuleLine, place: Place) -> Result<()> {
        let RuleLine { spelling, may_be_a_date } = line;
        if !self.has_cells_above {
            self.waiting.push(Waiting { spelling: spelling.into(), may_be_a_date, place });
            return Ok(());
        }
        let is_needless = self.is_stated || self.replacement.is_some();
        if is_needless || spelling.parse().is_ok_and(|rule: Rule| rule == self.rule()) {
            return Ok(());
        }
        Err(Error::bad_input(format_args!(
            "the rule {} must stand before the cells",
            quote(spelling)
        )))
    }

    /// Makes the choice, once the cells begin. Returns the indices of the comments that gave the
    /// rule, in rising order.
    pub fn settle(&mut self) -> Result<Vec<usize>> {
        self.has_cells_above = true;
        let mut used = Vec::new();
        for line in std::mem::take(&mut self.waiting) {
            let at_its_line =
                |error: Error| error.at(format_args!("line {}", line.place.line_number));
            if self.weigh(&line).map_err(at_its_line)? {
                used.push(line.place.comment);
            }
        }
        std::mem::take(&mut self.tables).iter().try_for_each(|name| self.check_table(name))?;
        Ok(used)
    }

    /// Says whether the line gives the rule. If not, it stays a comment.
    fn weigh(&mut self, line: &Waiting) -> Result<bool> {
        let (spelling, is_replaced) = (&line.spelling, self.replacement.is_some());
        if self.is_stated {
            let is_talk = line.place.is_marked_as_comment || line.may_be_a_date || is_replaced;
            let differs = |rule: Rule| rule.transition() != self.rule().transition();
            let conflicts = !is_talk && spelling.parse().is_ok_and(differs);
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
        Error::bad_input(format_args!(
            "the file gives two rules, {} and {}; remove one",
            quote(spelling),
            self.rule()
        ))
    }

    /// Refuses a rule table that defines the file's rule. It may differ from the built-in rule of
    /// the same name.
    pub fn check_table(&self, name: &str) -> Result<()> {
        let defines_the_rule = self.chosen.as_ref().is_none_or(|(_, spelling)| {
            simplify(spelling.split(':').next().unwrap_or_default()) == simplify(name)
        });
        if !defines_the_rule || self.replacement.is_some() {
            return Ok(());
        }
        Err(Error::new(
            Cause::RuleTableInFile,
            format_args!(
                "the file brings its own rule table, {}, and those are not supported",
                quote(name)
            ),
        ))
    }
}
