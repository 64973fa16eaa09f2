use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::data::Texts;

/// Finds markers by id, without a second copy of the ids.
pub(super) struct IdIndex<'a> {
    ids: &'a Texts,
    hasher: DefaultHashBuilder,
    firsts: HashTable<u32>,
    /// For each marker, the first that has its id.
    pub first_of: Vec<u32>,
}

impl<'a> IdIndex<'a> {
    pub fn new(ids: &'a Texts) -> Self {
        let hasher = DefaultHashBuilder::default();
        let id_of = |marker: &u32| ids.get(*marker as usize).unwrap_or_default();
        let mut firsts = HashTable::with_capacity(ids.len());
        let first_of = (0..).zip(ids.iter()).map(|(marker, id)| {
            let rehash = |other: &u32| hasher.hash_one(id_of(other));
            let entry = firsts.entry(hasher.hash_one(id), |other| id_of(other) == id, rehash);
            *entry.or_insert(marker).get()
        });
        let first_of = first_of.collect();
        Self { ids, hasher, firsts, first_of }
    }

    /// The first marker with this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        let same = |marker: &u32| self.ids.get(*marker as usize) == Some(id);
        self.firsts.find(self.hasher.hash_one(id), same).map(|&marker| marker as usize)
    }
}
