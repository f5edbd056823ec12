//! Choosing a file's rule among those that it gives.
//!
//! A rule is *stated* if it stands in the format's own place for it, such as RLE's header. If none
//! is stated, a [rule line](super::rule_line) above the cells gives the rule. Otherwise it is Life.
//!
//! A *replacement* is a rule that the user has asked to run instead of the file's. If there is one,
//! an unsupported or doubtful rule is no reason to refuse the file, though a faulty grid still is.

use super::rule_line::RuleLine;
use crate::error::{Cause, Error, Result, quote, simplify};
use crate::format::check_state;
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

impl FileRule {
    pub fn new(replacement: Option<&Rule>, tables: Vec<String>) -> Self {
        Self { replacement: replacement.cloned(), tables, ..Self::default() }
    }

    pub fn rule(&self) -> Rule {
        self.chosen.as_ref().map_or_else(Rule::life, |(rule, _)| rule.clone())
    }

    pub fn state_check(&self) -> StateCheck {
        let spelling = self.chosen.as_ref().map(|(_, spelling)| spelling);
        let unsupported = spelling.filter(|spelling| spelling.parse::<Rule>().is_err()).cloned();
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
        (self.chosen, self.is_stated) = (Some((rule.with_grid(Grid::PLANE), String::new())), true);
        Ok(())
    }

    /// Parses a rule. If it is not supported, the replacement stands in for it, on the file's grid.
    fn parse(&self, spelling: &str) -> Result<Rule> {
        spelling.parse().or_else(|refusal| {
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
        } else if !is_needless && spelling.parse().ok() != Some(self.rule()) {
            let rule = quote(spelling);
            return Err(Error::bad_input(format!("the rule {rule} must stand before the cells")));
        }
        Ok(())
    }

    /// `find` looks for a mention in a line. It is called only while a mention could matter.
    pub fn add_mention<'a>(&mut self, find: impl FnOnce() -> Option<&'a str>, line_number: u64) {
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
            let conflicts = !is_remark && spelling.parse().is_ok_and(differs);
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

    /// Refuses a rule table that defines the file's rule, since the table may differ from the
    /// built-in rule of the same name.
    fn check_table(&self, name: &str) -> Result<()> {
        let is_another_rule =
            |(_, spelling): &(Rule, String)| simplify(without_grid(spelling)) != simplify(name);
        if self.chosen.as_ref().is_some_and(is_another_rule) || self.replacement.is_some() {
            return Ok(());
        }
        let name = quote(name);
        let fault =
            format!("the file brings its own rule table, {name}, and those are not supported");
        Err(Error::new(Cause::RuleTableInFile, fault))
    }
}

fn without_grid(spelling: &str) -> &str {
    spelling.split_once(':').map_or(spelling, |(rule, _)| rule)
}

/// Checks each state in a file against the file's rule, or the rule that stands in for it.
pub struct StateCheck {
    pub rule: Rule,
    /// The file's own rule, if it is not supported and `rule` stands in for it.
    unsupported: Option<String>,
    /// Whether `rule` is LifeHistory, standing in for another rule whose odd states are alive.
    keeps_only_parity: bool,
}

impl StateCheck {
    /// The state to store for one that the file gives.
    pub fn check(&self, state: u32) -> Result<u8> {
        check_state(state, &self.rule).or_else(|refusal| match &self.unsupported {
            None => Err(refusal),
            // The conversion will keep only whether a cell is alive, so any state of the same
            // parity will do.
            Some(_) if self.keeps_only_parity => Ok(if state % 2 == 1 { 3 } else { 4 }),
            Some(name) => Err(Error::bad_input(format_args!(
                "state {state} cannot be converted to {}, since the file's rule {} is not \
                 supported, and so its live states are not known",
                self.rule,
                quote(name)
            ))),
        })
    }
}
