//! What a whole pattern does, as a value, as fields for a program, and as rows for a person.

use super::growth::LinearGrowth;
use super::nonlinear::{NonlinearGrowth, NonlinearKind};
use super::objects::{Facts, Object};
use serde::Serialize;

/// What a whole pattern does. It serialises to the fields that `cellwright identify --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It comes back, as a still life, an oscillator or a spaceship does.
    Periodic(Object),
    /// It grows steadily, as a gun, a puffer or a rake does.
    Growing(LinearGrowth),
    /// It grows in another way, as a breeder or a replicator does.
    GrowingNonlinearly(NonlinearGrowth),
    /// It did none of these in the generations that were tried.
    Unknown,
}

impl Behaviour {
    /// The last generation before an edge of the grid disturbs the pattern, if one does.
    pub fn lasts_until(&self) -> Option<u128> {
        match self {
            Self::Periodic(object) => object.lasts_until(),
            Self::Growing(growth) => growth.lasts_until(),
            Self::GrowingNonlinearly(growth) => growth.lasts_until(),
            Self::Unknown => None,
        }
    }

    /// One line about it, unless it is unknown.
    #[cfg(any(feature = "cli", feature = "app"))]
    pub(crate) fn summary(&self) -> Option<String> {
        match self {
            Self::Periodic(object) => Some(object.to_string()),
            Self::Growing(growth) => Some(growth.to_string()),
            Self::GrowingNonlinearly(growth) => Some(growth.to_string()),
            Self::Unknown => None,
        }
    }
}

#[cfg(any(feature = "cli", feature = "app"))]
impl Object {
    /// A label and a value for each thing that is known of it.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let (facts, [dx, dy]) = (self.facts(), self.displacement());
        let rounded = |number: f64| ((100.0 * number).round() / 100.0).to_string();
        let population = match (facts.min_population, facts.max_population) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        let changes = facts.heat > 0.0;
        let strictly = facts
            .strict_volatility
            .map(|it| format!(", strictly {}", rounded(it)))
            .unwrap_or_default();
        let rows = [
            ("kind", Some(self.kind().to_string())),
            ("name", self.name().map(str::to_owned)),
            ("period", Some(self.period().to_string())),
            ("displacement", Some(format!("({dx}, {dy})"))),
            ("speed", self.speed()),
            ("apgcode", code_of(self).map(String::from)),
            ("population", Some(population)),
            ("bounding box", Some(format!("{}x{}", facts.bounding_box[0], facts.bounding_box[1]))),
            ("symmetry", facts.symmetry.map(String::from)),
            ("mod", facts.modulus.filter(|_| changes).map(|it| it.to_string())),
            ("heat", changes.then(|| rounded(facts.heat))),
            ("rotor", facts.rotor.filter(|_| changes).map(|it| it.to_string())),
            ("stator", facts.stator.filter(|_| changes).map(|it| it.to_string())),
            ("volatility", facts.volatility.filter(|_| changes).map(|it| rounded(it) + &strictly)),
            ("least rule", facts.min_rule.clone()),
            ("greatest rule", facts.max_rule.clone()),
        ];
        rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

fn code_of(object: &Object) -> Option<&str> {
    Some(object.apgcode()).filter(|code| !code.is_empty())
}

#[derive(Serialize)]
struct Fields<'a> {
    kind: String,
    apgcode: Option<&'a str>,
    period: Option<u64>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    name: Option<&'a str>,
    growth: Option<GrowthFields>,
    lasts_until: Option<u128>,
    heat: Option<f64>,
    min_population: Option<u64>,
    max_population: Option<u64>,
    rotor: Option<u64>,
    stator: Option<u64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    r#mod: Option<u64>,
    bounding_box: Option<[u64; 2]>,
    symmetry: Option<&'a str>,
    min_rule: Option<&'a str>,
    max_rule: Option<&'a str>,
}

#[derive(Serialize)]
struct GrowthFields {
    kind: String,
    period: Option<u64>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    rate: &'static str,
    power: f64,
}

impl Serialize for Behaviour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = if let Self::Periodic(object) = self { Some(object) } else { None };
        let growth = match self {
            Self::Growing(growth) => Some(GrowthFields {
                kind: growth.kind().to_string(),
                period: Some(growth.period()),
                displacement: Some(growth.displacement()),
                speed: growth.speed(),
                rate: "linear",
                power: 1.0,
            }),
            Self::GrowingNonlinearly(growth) => Some(GrowthFields {
                kind: growth.kind().to_string(),
                period: growth.period(),
                displacement: None,
                speed: None,
                rate: if growth.kind() == NonlinearKind::Irregular {
                    "irregular"
                } else {
                    "quadratic"
                },
                power: growth.power(),
            }),
            Self::Periodic(_) | Self::Unknown => None,
        };
        let facts: Option<&Facts> = object.map(Object::facts);
        let fields = Fields {
            kind: object.map_or("none".into(), |object| object.kind().to_string()),
            apgcode: object.and_then(code_of),
            period: object.map(Object::period),
            displacement: object.map(Object::displacement),
            speed: object.and_then(Object::speed),
            name: object.and_then(Object::name),
            growth,
            lasts_until: self.lasts_until(),
            heat: facts.map(|it| it.heat),
            min_population: facts.map(|it| it.min_population),
            max_population: facts.map(|it| it.max_population),
            rotor: facts.and_then(|it| it.rotor),
            stator: facts.and_then(|it| it.stator),
            volatility: facts.and_then(|it| it.volatility),
            strict_volatility: facts.and_then(|it| it.strict_volatility),
            r#mod: facts.and_then(|it| it.modulus),
            bounding_box: facts.map(|it| it.bounding_box),
            symmetry: facts.and_then(|it| it.symmetry),
            min_rule: facts.and_then(|it| it.min_rule.as_deref()),
            max_rule: facts.and_then(|it| it.max_rule.as_deref()),
        };
        fields.serialize(serializer)
    }
}
