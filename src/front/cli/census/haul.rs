//! `--haul`: the findings of a search, as the text that apgsearch sends to Catagolue.

use crate::famous::rule_name;
use crate::format::{atomic, unwritable};
use crate::{Findings, Result, Rule, Symmetry};
use md5::{Digest, Md5};
use std::path::Path;

pub struct Haul<'a> {
    pub findings: &'a Findings,
    pub root: &'a str,
    pub symmetry: Symmetry,
    pub rule: &'a Rule,
}

impl Haul<'_> {
    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::replace(path, |file| {
            file.write_all(self.lines().join("\n").as_bytes()).map_err(unwritable)
        })
    }

    fn lines(&self) -> Vec<String> {
        let Self { findings: Findings { census, samples, .. }, root, .. } = self;
        let mut ranking = census.ranking();
        if census.unsettled > 0 {
            let place = ranking.partition_point(|&(_, count)| count >= census.unsettled);
            ranking.insert(place, ("PATHOLOGICAL", census.unsettled));
        }
        let mut lines = vec![
            format!("@VERSION cellwright-{}", env!("CARGO_PKG_VERSION")),
            format!("@MD5 {:032x}", u128::from_be_bytes(Md5::digest(root).into())),
            format!("@ROOT {root}"),
            format!("@RULE {}", rule_name(self.rule)),
            format!("@SYMMETRY {}", self.symmetry),
            format!("@NUM_SOUPS {}", census.boards),
            format!("@NUM_OBJECTS {}", ranking.iter().map(|&(_, count)| count).sum::<u64>()),
            String::new(),
            "@CENSUS TABLE".into(),
        ];
        lines.extend(ranking.iter().map(|(code, count)| format!("{code} {count}")));
        lines.extend([String::new(), "@SAMPLE_SOUPIDS".into()]);
        for (code, _) in ranking {
            let Some(soups) = samples.get(code) else { continue };
            lines.push(soups.iter().fold(code.into(), |line, soup| format!("{line} {soup}")));
        }
        lines.push(String::new());
        lines
    }
}
