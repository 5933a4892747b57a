//! What a linked file shows by itself, without the libraries that it was made from.

use super::registry::Registry;
use super::{Conflict, Duplicate, Report, dylibs, firmware};
use crate::{Definition, Error, Image, Key, Kind, Registration, Result, Set};

impl Report {
    /// Adds what `image` shows. `registry` has the object files that went into it, as far as they are known.
    pub(super) fn examine(
        &mut self,
        image: &Image,
        registry: &Registry,
        placed: &[firmware::Placed],
    ) -> Result<()> {
        let catalog = image.catalog()?;
        // The program itself would refuse to read such a set.
        let mut counts = catalog.sets().iter().map(Set::count);
        counts
            .find(|count| matches!(count, Err(Error::Mislinked { .. })))
            .transpose()?;
        self.misplaced = firmware::misplaced(image, placed)?;
        for map in catalog.sets().iter().filter(|set| set.kind == Kind::Map) {
            // The file need not hold the keys of a map that nothing loads.
            if !self
                .misplaced
                .iter()
                .any(|section| section.items.contains(&map.path))
            {
                self.duplicates.extend(duplicates(image, map)?);
            }
        }
        self.conflicts
            .extend(
                image
                    .replaceables()?
                    .into_iter()
                    .filter_map(|each| match each.chosen {
                        Definition::Conflict(overrides) => Some(Conflict {
                            item: each.path,
                            overrides,
                        }),
                        _ => None,
                    }),
            );
        self.missing
            .extend(dylibs::missing(image, &catalog, registry)?);
        Ok(())
    }
}

fn duplicates(image: &Image, map: &Set) -> Result<Vec<Duplicate>> {
    let contents = map.contents(image)?;
    let by_key = contents
        .registrations()
        .chunk_by(|one, other| one.key == other.key);
    let duplicates = by_key.filter(|same| same.len() > 1).map(|same| Duplicate {
        map: map.path.clone(),
        key: match &same[0].key {
            Key::Text(text) => Key::Text(text.to_string().into()),
            Key::Signed(number) => Key::Signed(*number),
            Key::Unsigned(number) => Key::Unsigned(*number),
        },
        locations: same.iter().map(Registration::location).collect(),
    });
    Ok(duplicates.collect())
}
