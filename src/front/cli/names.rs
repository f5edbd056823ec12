//! Flags that take one of a few names, which clap then lists, suggests and completes.

use crate::{Edges, EngineKind};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use std::ffi::OsStr;

pub fn edges() -> impl TypedValueParser<Value = Edges> {
    one_of(Edges::ALL.map(|edges| (edges.to_string(), edges)))
}

pub fn engine() -> impl TypedValueParser<Value = EngineKind> {
    one_of(EngineKind::ALL.map(|engine| (engine.to_string(), engine)))
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(String, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.clone().map(|(name, _)| name)).map(move |text| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        chosen.expect("clap has checked the name").1
    })
}

/// Lets the entries of a list have spaces around them, as in `"cpu, gpu"`.
#[derive(Clone)]
pub struct Trimmed<P>(pub P);

impl<P: TypedValueParser> TypedValueParser for Trimmed<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        value: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.0.parse_ref(command, flag, value.to_str().map_or(value, |text| text.trim().as_ref()))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
