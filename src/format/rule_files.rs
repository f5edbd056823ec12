//! Finding a rule file by its rule's name, and reading the rules that stand in a text.

use super::rle::is_size_line;
use super::text::{TextLine, TextLines, after, plain_text};
use super::unreadable;
use crate::error::{Cause, Error, Result, quote, suggestion};
use crate::rule::{MAX_RULE_FILE_BYTES, Rule, RuleText, is_rule_name};
use crate::runtime::{Context, IS_A_VIEWER, beyond_plain_life, folders, lock};
use crate::space::Grid;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

impl Context {
    /// Like [`Rule::find`], and also looks in this context's [folders](Self::add_rule_folder).
    pub fn find_rule(&self, text: &str) -> Result<Rule> {
        // A drive's letter has a colon too, so the path ends at its extension.
        let end = text.to_ascii_lowercase().rfind(".rule").map(|start| start + ".rule".len());
        match end.map(|end| text.split_at(end)) {
            Some((path, suffix)) if suffix.is_empty() || suffix.starts_with(':') => {
                with_suffix(read_file(path.as_ref(), None)?, suffix.strip_prefix(':'))
            }
            _ => RuleLookup::new(self).find(text, str::parse),
        }
    }
}

impl Rule {
    /// Reads a rule as parsing does, but also takes the path of one of Golly's `.rule` files, or the name of
    /// one. That is looked for in the [added folders](Self::add_folder), in the user's data folder, and in an
    /// installed Golly.
    pub fn find(text: &str) -> Result<Self> {
        Context::new().find_rule(text)
    }

    /// Reads the content of a `.rule` file.
    ///
    /// ```
    /// let text = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2";
    /// let rule = cellwright::Rule::read(text.as_bytes())?;
    /// assert_eq!((rule.to_string().as_str(), rule.states()), ("Spread", 3));
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn read(input: impl Read) -> Result<Self> {
        first_rule(input, None)?.compile()
    }

    /// Makes this process look for rule files in a folder too: in [`find`](Self::find), and whenever a
    /// pattern names a rule.
    pub fn add_folder(folder: impl Into<PathBuf>) {
        Context::of_the_process().add_rule_folder(folder);
    }

    /// The rule that prints as `spelling`, given the text of its rule file if it has one.
    pub(crate) fn restore(spelling: &str, file: Option<&str>) -> Result<Self> {
        match file {
            Some(text) => with_suffix(Self::read(text.as_bytes())?, split_suffix(spelling).1),
            None => spelling.parse(),
        }
    }
}

/// Where the rule that a pattern file names is looked for. The places that belong to the file come first.
#[derive(Clone, Default)]
pub struct RuleLookup {
    /// The rules in the pattern's file or archive.
    pub own: Vec<RuleText>,
    pub beside: Option<PathBuf>,
    pub context: Context,
    /// Clones share this, since the entries of a list name one rule again and again.
    pub last_found: Arc<Mutex<Option<FoundRule>>>,
}

pub struct FoundRule {
    spelling: String,
    own: Vec<RuleText>,
    rule: Rule,
}

impl RuleLookup {
    pub fn new(context: &Context) -> Self {
        Self { own: Vec::new(), beside: None, context: context.clone(), last_found: Arc::default() }
    }

    pub fn beside(self, pattern: &Path) -> Self {
        let folder = pattern.parent().map(|it| if it == "" { Path::new(".") } else { it });
        Self { beside: folder.map(Path::to_owned), ..self }
    }

    /// `parse` reads the built-in rules.
    pub fn find(&self, spelling: &str, parse: fn(&str) -> Result<Rule>) -> Result<Rule> {
        let mut last = lock(&self.last_found);
        if let Some(found) =
            last.as_ref().filter(|it| it.spelling == spelling && it.own == self.own)
        {
            return Ok(found.rule.clone());
        }
        let rule = self.search(spelling, parse)?;
        *last = Some(FoundRule {
            spelling: spelling.into(),
            own: self.own.clone(),
            rule: rule.clone(),
        });
        Ok(rule)
    }

    fn search(&self, spelling: &str, parse: fn(&str) -> Result<Rule>) -> Result<Rule> {
        let (name, suffix) = split_suffix(spelling);
        if let Some(text) = named(&self.own, name, |text| &text.name) {
            return with_suffix(text.compile()?, suffix);
        }
        let built_in = parse(spelling);
        // A viewer has no files that could take a name's place.
        if IS_A_VIEWER && built_in.is_ok() {
            return built_in;
        }
        beyond_plain_life();
        // A name such as Seeds is only a habit, so the user's own file of that name is what they mean.
        let yields_to_a_file = match &built_in {
            Ok(rule) => rule.is_a_nickname(name),
            // A name may start as a built-in rule does, as `Maple` does. A fault in the grid is another matter.
            Err(_) => parse(name).is_err(),
        };
        if !yields_to_a_file || !is_rule_name(name) {
            return built_in;
        }
        let mut folders: Vec<_> =
            self.beside.iter().cloned().chain(self.context.rule_folders()).collect();
        folders.extend(folders::own_rules());
        if built_in.is_err() {
            folders.extend(folders::golly_rules());
        }
        // The name has no separator, so the path stays in its folder.
        let mut exact = folders.iter().map(|folder| folder.join(format!("{name}.rule")));
        let added = named(&self.context.given_rules(), name, |given| &given.0).cloned();
        let found = match (exact.find(|path| path.is_file()), added, built_in) {
            (Some(path), None, _) => read_file(&path, Some(name))?,
            (Some(path), ..) if path.parent() == self.beside.as_deref() => {
                read_file(&path, Some(name))?
            }
            (_, Some((_, text)), _) => Rule::read(text.as_bytes())?,
            (None, None, Ok(rule)) => return Ok(rule),
            (None, None, Err(refusal)) => in_any_letter_case(name, &folders, &refusal)?,
        };
        with_suffix(found, suffix)
    }
}

fn in_any_letter_case(name: &str, folders: &[PathBuf], refusal: &Error) -> Result<Rule> {
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let with_name = |path: PathBuf| {
        let is_rule_file = path.extension()?.eq_ignore_ascii_case("rule") && path.is_file();
        Some((
            path.file_stem()?.to_str().filter(|it| is_rule_file && is_rule_name(it))?.to_owned(),
            path,
        ))
    };
    let files: Vec<_> = entries.filter_map(|entry| with_name(entry.path())).collect();
    if let Some((name, path)) = named(&files, name, |file| &file.0) {
        return read_file(path, Some(name));
    }
    let places: Vec<_> =
        folders.iter().map(|folder| plain_text(&folder.display().to_string())).collect();
    let places = if places.is_empty() { "the pattern's file".into() } else { places.join(", ") };
    let alike = suggestion(name, files.iter().map(|file| file.0.as_str()));
    let alike = alike.map(|name| format!(", though there is {name}.rule")).unwrap_or_default();
    Err(Error::new(
        Cause::UnknownRule,
        format_args!("{refusal}. No {name}.rule is in {places}{alike}"),
    ))
}

/// The item of this name, or else one that differs from it in letter case.
fn named<'a, T>(items: &'a [T], name: &str, name_of: impl Fn(&T) -> &String) -> Option<&'a T> {
    let exact = items.iter().find(|item| name_of(item) == name);
    exact.or_else(|| items.iter().find(|item| name_of(item).eq_ignore_ascii_case(name)))
}

fn split_suffix(spelling: &str) -> (&str, Option<&str>) {
    let (name, suffix) = spelling.split_once(':').unzip();
    (name.unwrap_or(spelling).trim(), suffix)
}

fn with_suffix(rule: Rule, suffix: Option<&str>) -> Result<Rule> {
    let Some(suffix) = suffix else { return Ok(rule) };
    let grid = Grid::from_suffix(&suffix.split_whitespace().collect::<String>());
    Ok(rule.with_grid(grid.map_err(|error| error.at(format_args!("the grid {}", quote(suffix))))?))
}

/// A rule that was asked for by `name` goes by that, whatever its file says.
fn read_file(path: &Path, name: Option<&str>) -> Result<Rule> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = File::open(path).map_err(unreadable).and_then(|file| first_rule(file, Some(&stem)));
    let text = text.map(|text| RuleText { name: name.map_or(text.name, str::to_owned), ..text });
    let text = text.map(|text| with_shared_sections(text, path));
    text.and_then(|text| text.compile()).map_err(|error| error.at(path.display()))
}

/// As in Golly, `Worm-1.rule` takes the colours and the icons that it lacks from `Worm-shared.rule` beside it.
fn with_shared_sections(mut text: RuleText, path: &Path) -> RuleText {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let shared_path = stem
        .rsplit_once('-')
        .map(|(prefix, _)| path.with_file_name(format!("{prefix}-shared.rule")));
    let file = shared_path.filter(|path| path.is_file()).and_then(|path| File::open(path).ok());
    if let Some(shared) = file.and_then(|file| first_rule(file, Some(&stem)).ok()) {
        text.add_sections_of(&shared, ["@COLORS", "@ICONS"]);
    }
    text
}

/// Golly needs no `@RULE` line in a rule file. Without one, the rule is named `file_name`.
pub fn first_rule(input: impl Read, file_name: Option<&str>) -> Result<RuleText> {
    // The limit also ends a file that has no rule in it, and no end.
    let mut input = input.take(2 * MAX_RULE_FILE_BYTES as u64);
    let mut rules = rules_in(&mut input, file_name)?;
    if file_name.is_some() && (rules.len() > 1 || !rules[0].body.contains('@')) {
        rules.remove(0);
    }
    let first = rules.into_iter().next();
    let text =
        first.ok_or_else(|| Error::bad_input("a rule file starts with a line `@RULE Name`"))?;
    if input.limit() == 0 { Err(too_long()) } else { Ok(text) }
}

/// Splits a line of a rule that is saved among a pattern's comments into its `#@` or `!@`, and the rest.
pub fn split_comment_prefix(line: &str) -> Option<(&'static str, &str)> {
    ["#@", "!@"].into_iter().find_map(|prefix| Some((prefix, line.strip_prefix(prefix)?)))
}

/// Each rule in a text. One runs from its `@RULE` line to the next, to a pattern's header, or to the end of
/// its block of code. With `first_name`, the text above the first `@RULE` line is a rule of that name.
pub fn rules_in(input: impl Read, first_name: Option<&str>) -> Result<Vec<RuleText>> {
    let (mut lines, mut line) = (TextLines::new(Box::new(input)), TextLine::default());
    let begin =
        |name: &str, line_number| RuleText { name: name.into(), body: String::new(), line_number };
    let (mut rules, mut bytes) = (Vec::from_iter(first_name.map(|name| begin(name, 0))), 0);
    // `prefix` is what the lines of the current rule start with, while there is one.
    let (mut prefix, mut has_sections) = (first_name.map(|_| ""), false);
    while lines.read(&mut line)? {
        // A line is judged as it will be saved, so that the saved rule means the same.
        line.text = plain_text(&line.text).trim_start_matches([' ', '>']).trim_end().into();
        let (own_prefix, rest) = split_comment_prefix(&line.text).unwrap_or(("", &line.text));
        if let Some(name) = name_in_heading(rest) {
            beyond_plain_life();
            rules.push(begin(name, line.number));
            (prefix, has_sections) = (Some(own_prefix), false);
        } else if has_sections && is_size_line(&line.text) {
            prefix = None;
        } else if let Some((rule, text)) =
            rules.last_mut().zip(prefix.and_then(|it| line.text.strip_prefix(it)))
        {
            // The description above the first section may quote code of its own.
            let fenced = closing_fence(&line).len();
            let code = if has_sections { &text[..text.len().saturating_sub(fenced)] } else { text };
            has_sections |= text.starts_with('@');
            rule.body.extend([code.trim(), "\n"]);
            prefix = prefix.filter(|_| code.len() == text.len());
        } else {
            prefix = None;
            continue;
        }
        bytes += line.text.len() + 1;
        if bytes > MAX_RULE_FILE_BYTES {
            return Err(line.locate(too_long()));
        }
    }
    Ok(rules)
}

/// The end of a line, from a closing fence on. A backtick in a remark is no fence.
fn closing_fence(line: &TextLine) -> &str {
    let (code, fence) = line.text.split_at(line.before_fence().len());
    let is_remark = code.contains('#') && !["```", "[/code]"].contains(&fence.trim_start());
    if is_remark { "" } else { fence }
}

/// The name in a line such as `@RULE Codd`, which may follow the start of a forum's block of code.
pub fn name_in_heading(line: &str) -> Option<&str> {
    let name = after(after(line, "[code]").unwrap_or(line), "@RULE")?;
    name.split_whitespace().next().filter(|_| name.starts_with([' ', '\t']))
}

fn too_long() -> Error {
    Error::past_a_limit("the rule exceeds the limit of 16 MiB")
}
