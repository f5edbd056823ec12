//! The long form of an answer, for a front that has room for it.

use crate::{Census, Object, Pattern, Point, Rule, common_name};

/// A census shows so many kinds of object, the commonest.
const MAX_KINDS: usize = 100;
const KINDS_IN_A_SUMMARY: usize = 4;

#[derive(Debug, PartialEq)]
pub struct Details {
    pub heading: String,
    /// Each cell of an oscillator with its period, counted from the corner of its bounding box.
    pub cell_periods: Vec<(Point, u64)>,
    pub rows: Vec<Row>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// The object that it is about, if it has cells to show.
    pub cells: Vec<Point>,
}

impl Details {
    pub fn of_an_object(object: &Object) -> Self {
        let row =
            |(label, value): (&str, String)| Row { label: label.into(), value, cells: Vec::new() };
        let rows = object.rows().into_iter().filter(|&(label, _)| label != "name");
        Self {
            heading: object.name().map_or_else(|| object.kind().to_string(), String::from),
            cell_periods: object.facts().cell_periods.clone(),
            rows: rows.map(row).collect(),
        }
    }

    pub fn of_a_census(census: &Census, rule: &Rule) -> Self {
        let (ranking, rule) = (census.ranking(), rule.plain());
        let row = |&(code, count): &(&str, u64)| Row {
            label: count.to_string(),
            value: common_name(code).unwrap_or(code).into(),
            cells: Pattern::from_apgcode(code, &rule)
                .map(|it| it.cells().collect())
                .unwrap_or_default(),
        };
        let mut rows: Vec<_> = ranking.iter().take(MAX_KINDS).map(row).collect();
        let rarer = ranking.iter().skip(MAX_KINDS).map(|&(_, count)| count).sum();
        for (count, value) in [(rarer, "of rarer kinds"), (census.unclassified, "unclassified")] {
            if count > 0 {
                rows.push(Row { label: count.to_string(), value: value.into(), cells: Vec::new() });
            }
        }
        let heading =
            if census.unsettled > 0 { "it has not settled, and holds" } else { "it leaves" };
        Self { heading: heading.into(), cell_periods: Vec::new(), rows }
    }

    /// A census in one line.
    pub fn summary(&self) -> String {
        let counted = |row: &Row| format!("{} {}", row.label, row.value);
        let mut kinds: Vec<_> = self.rows.iter().take(KINDS_IN_A_SUMMARY).map(counted).collect();
        match self.rows.len() {
            0 => kinds.push("nothing".into()),
            1..=KINDS_IN_A_SUMMARY => {}
            _ => kinds.push("and more".into()),
        }
        format!("{} {}", self.heading, kinds.join(", "))
    }
}
