//! What `cellwright census` and `collide` print.

use crate::analysis::SAMPLES;
use crate::format::apgcode::period_of;
use crate::{
    Census, Fates, Findings, Grid, Lifespan, ObjectKind, Pattern, Rule, RuleVerdict, common_name,
};
use std::collections::BTreeMap;
use std::fmt;

/// The groups of a search's report, in their order. Growth is no kind of object.
const GROUPS: [(&str, Option<ObjectKind>); 4] = [
    ("still lifes", Some(ObjectKind::StillLife)),
    ("oscillators", Some(ObjectKind::Oscillator)),
    ("spaceships", Some(ObjectKind::Spaceship)),
    ("growth", None),
];
/// An object is *common*, and is listed without a sample, once it has all the samples that a search keeps, and there is
/// more than one to so many boards.
const BOARDS_PER_COMMON_OBJECT: u64 = 10;

/// Codes with their counts.
pub type Ranking<'a> = Vec<(&'a str, u64)>;

#[derive(serde::Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub census: Census,
    names: BTreeMap<String, &'static str>,
    pub speeds: BTreeMap<String, String>,
    #[serde(serialize_with = "as_text")]
    pub rule: Rule,
    seed: Option<u64>,
    pub interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collisions: Option<u64>,
    #[serde(flatten)]
    pub search: Option<SearchReport>,
}

#[derive(serde::Serialize)]
pub struct SearchReport {
    pub symmetry: Option<&'static str>,
    pub root: Option<String>,
    samples: BTreeMap<String, Vec<String>>,
    longest_lived: Vec<Record>,
    latest_to_die: Vec<Record>,
    fates: Fates,
    verdict: Option<RuleVerdict>,
    finished_on_cpu: u64,
    rate: f64,
    #[serde(flatten)]
    entries: Option<EntryCounts>,
}

#[derive(serde::Serialize)]
struct EntryCounts {
    empty: u64,
    bad_entries: u64,
    #[serde(skip)]
    noun: &'static str,
}

#[derive(serde::Serialize)]
struct Record {
    soup: String,
    generations: u64,
}

fn as_text<S: serde::Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(rule)
}

impl Report {
    pub fn new(census: Census, rule: &Rule, seed: Option<u64>) -> Self {
        let names =
            census.objects.keys().filter_map(|code| Some((code.clone(), common_name(code)?)));
        let speeds =
            census.objects.keys().filter_map(|code| Some((code.clone(), speed_of(code, rule)?)));
        let (names, speeds, rule) = (names.collect(), speeds.collect(), rule.clone());
        Self {
            names,
            speeds,
            census,
            rule,
            seed,
            interrupted: false,
            collisions: None,
            search: None,
        }
    }

    /// Some of the ranking, under headings. The census of one board is short, and is one group without a heading.
    pub fn grouped<'a>(&self, ranking: Ranking<'a>) -> Vec<(&'static str, Ranking<'a>)> {
        if self.search.is_none() {
            return vec![("", ranking)];
        }
        let of_kind =
            |kind| ranking.iter().copied().filter(move |row| ObjectKind::of_code(row.0) == kind);
        let groups = GROUPS.map(|(heading, kind)| (heading, Vec::from_iter(of_kind(kind))));
        groups.into_iter().filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// The first board that leaves an object, unless that is common and has a code which shows it.
    pub fn sample_of(&self, code: &str, count: u64) -> Option<&str> {
        let samples = self.search.as_ref()?.samples.get(code)?;
        let is_common =
            samples.len() >= SAMPLES && count > self.census.boards / BOARDS_PER_COMMON_OBJECT;
        samples.first().filter(|_| !is_common || !code.starts_with('x')).map(String::as_str)
    }

    /// What an object is called, and how fast it is.
    pub fn label_of(&self, code: &str) -> String {
        let speed = self.speeds.get(code).map(String::as_str);
        Vec::from_iter(common_name(code).into_iter().chain(speed)).join(", ")
    }
}

fn speed_of(code: &str, rule: &Rule) -> Option<String> {
    let period =
        period_of(code).filter(|_| ObjectKind::of_code(code) == Some(ObjectKind::Spaceship))?;
    let ship = Pattern::from_apgcode(code, &rule.plain().with_grid(Grid::PLANE)).ok()?;
    // Where rules alternate, it may take two periods for the rule to come back too.
    ship.identify(period.saturating_mul(2)).ok()??.speed()
}

/// Says what the rule does, unless there has been no soup.
pub fn verdict_line(fates: Fates) -> Option<String> {
    let (verdict, total, Fates { died, settled, grew }) = (fates.verdict()?, fates.total(), fates);
    Some(format!(
        "the rule {verdict}: of {total} soups, {died} died, {settled} settled and {grew} did not"
    ))
}

impl SearchReport {
    pub fn of_entries(findings: &Findings, rate: f64, noun: &'static str) -> Self {
        let text_of = |number| findings.entries.get(&number).cloned().unwrap_or_default();
        let counts =
            EntryCounts { empty: findings.fates.died, bad_entries: findings.bad_entries, noun };
        Self { entries: Some(counts), verdict: None, ..Self::new(findings, rate, text_of) }
    }

    pub fn new(findings: &Findings, rate: f64, name_of: impl Fn(u64) -> String) -> Self {
        let records = |lifespans: &[Lifespan]| {
            let record =
                |it: &Lifespan| Record { soup: name_of(it.soup), generations: it.generations };
            lifespans.iter().map(record).collect()
        };
        let samples = findings.samples.iter();
        Self {
            symmetry: None,
            root: None,
            samples: samples
                .map(|(code, soups)| (code.clone(), soups.iter().copied().map(&name_of).collect()))
                .collect(),
            longest_lived: records(&findings.longest_lived),
            latest_to_die: records(&findings.latest_to_die),
            fates: findings.fates,
            verdict: findings.fates.verdict(),
            finished_on_cpu: findings.finished_on_cpu,
            rate,
            entries: None,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Census { objects, unclassified, unclassified_cells, boards, unsettled, .. } =
            &self.census;
        let total = objects.values().sum::<u64>() + unclassified;
        let longest_label = objects.keys().map(|code| self.label_of(code).len()).max();
        let width = longest_label.unwrap_or(0).max(22);
        let row = |count: u64, label: &str| {
            let percent = 100.0 * count as f64 / total as f64;
            format!("{count:>12}  {percent:>8.4}%  {label:<width$}  ")
        };
        for (heading, rows) in self.grouped(self.census.ranking()) {
            if !heading.is_empty() {
                writeln!(f, "{heading}")?;
            }
            for (code, count) in rows {
                let row = row(count, &self.label_of(code));
                match self.sample_of(code, count) {
                    Some(soup) => writeln!(f, "{row}{code:<28}  {}", on_one_line(soup))?,
                    None => writeln!(f, "{row}{code}")?,
                }
            }
        }
        if *unclassified > 0 {
            writeln!(f, "{}{unclassified_cells} cells", row(*unclassified, "unclassified"))?;
        }
        write!(f, "{total:>12}  in all")?;
        if let Some(EntryCounts { empty, noun, .. }) =
            self.search.as_ref().and_then(|it| it.entries.as_ref())
        {
            write!(f, "\n{noun}: {boards}, of which {empty} left nothing")?;
        } else if *boards != 1 {
            write!(f, ", on {boards} boards")?;
        }
        if *unsettled > 0 {
            write!(
                f,
                "\nboards that reached the cap, and were counted as they stood: {unsettled}"
            )?;
        }
        let Some(search) = &self.search else { return Ok(()) };
        let lists =
            [("longest-lived", &search.longest_lived), ("latest to die", &search.latest_to_die)];
        for (heading, records) in lists {
            for Record { soup, generations } in records {
                write!(f, "\n{heading}: {generations:>6} generations  {}", on_one_line(soup))?;
            }
        }
        let verdict = verdict_line(search.fates).filter(|_| search.verdict.is_some());
        verdict.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}

/// A soup's name, or an entry without its comments. Unless it had to be cut, that is a PATTERN.
fn on_one_line(text: &str) -> String {
    const LONGEST: usize = 300;
    let lines = text.lines().filter(|line| !line.starts_with('#') || line.starts_with("#CXRLE"));
    let ended = |line: &str| if line.contains('=') { format!("{line} ") } else { line.into() };
    let line: String = lines.map(ended).collect();
    if line.len() <= LONGEST {
        line
    } else {
        format!("{}…", &line[..line.floor_char_boundary(LONGEST)])
    }
}
