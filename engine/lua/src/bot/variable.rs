//! `game:variable`.

use noughts_core::text;

use super::copy::GameCopy;
use super::host::Call;
use crate::vm::{Answer, List, Read};

pub(super) fn get(call: &Call) -> Answer {
    let (position, given) = (&GameCopy::of(call)?.position, call.arg(2));
    let name = given.bytes().ok_or_else(|| given.wrong("`game:variable` takes a name"))?;
    let variables = call.host.check_rules(position.game().variables())?;
    let Some(index) = variables.iter().position(|variable| variable.name.as_bytes() == name) else {
        let name = String::from_utf8_lossy(name);
        let advice = match variables {
            [] => "they have none".to_owned(),
            _ => text::suggestion(&name, variables.iter().map(|variable| variable.name.as_str())),
        };
        return Err(format!("these rules have no variable {}; {advice}", text::quoted(&name)));
    };
    let values = call.host.check_rules(position.context().variable(position.state(), index))?;
    let mut values = values.into_iter();
    if variables[index].length.is_some() {
        call.give(List(values))
    } else {
        call.give(values.next())
    }
}
