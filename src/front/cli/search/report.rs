//! What `cellwright census` and `collide` print.

use crate::{Census, Findings, Lifespan, Rule, common_name};
use std::collections::BTreeMap;
use std::fmt;

#[derive(serde::Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub census: Census,
    names: BTreeMap<String, &'static str>,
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
        let (names, rule) = (names.collect(), rule.clone());
        Self { names, census, rule, seed, interrupted: false, collisions: None, search: None }
    }
}

impl SearchReport {
    pub fn of_entries(findings: &Findings, rate: f64, noun: &'static str) -> Self {
        let text_of = |number| findings.entries.get(&number).cloned().unwrap_or_default();
        let counts = EntryCounts { empty: findings.empty, bad_entries: findings.bad_entries, noun };
        Self { entries: Some(counts), ..Self::new(findings, rate, text_of) }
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
            rate,
            entries: None,
        }
    }

    /// The first soup that leaves an object, if all that do are among its samples.
    fn soup_of_a_rare(&self, code: &str, count: u64) -> Option<&str> {
        let samples = self.samples.get(code).filter(|samples| count <= samples.len() as u64)?;
        samples.first().map(String::as_str)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Census { objects, unclassified, unclassified_cells, boards, unsettled, .. } =
            &self.census;
        let total = objects.values().sum::<u64>() + unclassified;
        let mut row = |count: u64, name: &str, code: &str| {
            let percent = 100.0 * count as f64 / total as f64;
            let row = format!("{count:>12}  {percent:>8.4}%  {name:<24}");
            match self.search.as_ref().and_then(|search| search.soup_of_a_rare(code, count)) {
                Some(soup) => writeln!(f, "{row}{code:<28}  {}", on_one_line(soup)),
                None => writeln!(f, "{row}{code}"),
            }
        };
        for (code, count) in self.census.ranking() {
            row(count, common_name(code).unwrap_or_default(), code)?;
        }
        if *unclassified > 0 {
            row(*unclassified, "unclassified", &format!("{unclassified_cells} cells"))?;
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
        Ok(())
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
