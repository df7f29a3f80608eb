//! `noughts.toml`: the stock file says which settings there are, and the user's overrides it.

use noughts_core::{Error, Result};
use serde::de::DeserializeOwned;

use crate::Catalogue;
use crate::document::{self, Field, Item};
use crate::files::read_text;

const FILE: &str = "noughts.toml";

pub struct Settings {
    stock: Vec<Field>,
    user: Vec<Field>,
}

impl Settings {
    pub fn load(catalogue: &Catalogue) -> Result<Self> {
        let stock = document::parse(
            FILE,
            catalogue.stock_file(&format!("config/{FILE}")).unwrap_or_default(),
        )?;
        let user = match catalogue
            .home()
            .map(|home| home.config.join(FILE))
            .filter(|path| path.exists())
        {
            Some(path) => document::parse(&path.display().to_string(), &read_text(&path)?)?,
            None => Vec::new(),
        };
        check(&stock, &user)?;
        Ok(Self { stock, user })
    }

    /// One `[section]`. An error has the line of the first key that `T` does not accept.
    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let mut values = Item::Table(section_of(&self.stock, name).to_vec()).to_json();
        let mut blamed = None;
        for field in section_of(&self.user, name) {
            values[field.key.to_lowercase()] = field.item.to_json();
            blamed = if T::deserialize(&values).is_ok() { None } else { blamed.or(Some(field)) };
        }
        T::deserialize(&values).map_err(|error| match blamed {
            Some(field) => field.error(format!("`{}`: {error}", field.key)),
            None => Error::bad_input(format!("[{name}]: {error}")).at(FILE),
        })
    }

    /// Points an error at the line where the user set a key, if they did.
    pub fn blame(&self, section: &str, key: &str, error: Error) -> Error {
        match section_of(&self.user, section).iter().find(|field| field.is(key)) {
            Some(field) => error.at(&field.place),
            None => error,
        }
    }
}

fn section_of<'a>(fields: &'a [Field], name: &str) -> &'a [Field] {
    fields
        .iter()
        .find(|field| field.is(name))
        .and_then(|field| field.table().ok())
        .unwrap_or_default()
}

fn check(stock: &[Field], user: &[Field]) -> Result<()> {
    for field in user {
        let Some(model) = stock.iter().find(|model| field.is(&model.key)) else {
            let owner = stock.iter().find(|section| {
                section_of(stock, &section.key).iter().any(|model| field.is(&model.key))
            });
            return Err(match owner {
                Some(section) => {
                    field.error(format!("`{}` belongs under a line `[{}]`", field.key, section.key))
                }
                None => field.unknown("setting", stock.iter().map(|model| model.key.as_str())),
            });
        };
        let wanted = match (&model.item, &field.item) {
            (Item::Table(models), _) => {
                check(models, field.table()?)?;
                continue;
            }
            (Item::Bool(_), Item::Bool(_))
            | (Item::Integer(_), Item::Integer(_))
            | (Item::Text(_), Item::Text(_))
            | (Item::List(_), Item::List(_)) => continue,
            (Item::Number(_), item) if item.number().is_some() => continue,
            (Item::Bool(_), _) => "true or false",
            (Item::Integer(_), _) => "a whole number",
            (Item::Number(_), _) => "a number",
            (Item::Text(_), _) => "text in quotes",
            (Item::List(_), _) => "a list",
        };
        return Err(field.must_be(&format!("{wanted} (the default is {})", model.item.to_json())));
    }
    Ok(())
}
