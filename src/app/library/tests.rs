use super::*;
use crate::engine::picture::Picture;
use std::io::Write;

fn write_zip(path: &Path, members: &[(&str, &str)]) {
    let mut archive = ::zip::ZipWriter::new(std::fs::File::create(path).unwrap());
    for (name, text) in members {
        archive.start_file(*name, ::zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
}

fn names(items: &[Item], query: &str) -> Vec<String> {
    search(items.iter(), query).into_iter().map(|item| item.name.clone()).collect()
}

#[test]
fn a_folder_lists_its_patterns_and_those_of_its_archives() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in
        ["Guns/Gosper-Gun.rle", "acorn.cells", "notes.md", ".hidden/secret.rle", "broken.zip"]
    {
        std::fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        std::fs::write(path(name), "3o!").unwrap();
    }
    write_zip(
        &path("more.zip"),
        &[("in/two.rle", "2o!"), ("README.txt", ""), ("in/bad.rle", "<html>")],
    );
    let items = list(folder.path()).unwrap().items;
    assert_eq!(names(&items, ""), ["acorn.cells", "Gosper-Gun.rle", "bad.rle", "two.rle"]);
    assert_eq!(names(&items, "GUNS gosper gun"), ["Gosper-Gun.rle"]);
    assert_eq!(names(&list(&path("more.zip")).unwrap().items, "in"), ["bad.rle", "two.rle"]);
    assert_eq!(Preview::of(&items[3].source, &crate::Context::new()).unwrap().population, 2);
    assert!(
        Preview::of(&items[2].source, &crate::Context::new())
            .err()
            .unwrap()
            .to_string()
            .contains("in/bad.rle")
    );
    assert_eq!(
        ["Guns", "more.zip", "acorn.cells"].map(|name| is_collection(&path(name))),
        [true, true, false]
    );
    assert!(list(&path("broken.zip")).is_err() && list(&path("absent")).is_err());
}

#[test]
fn the_built_in_patterns_are_found_by_discoverer_and_by_what_they_do() {
    let items = built_in().items;
    assert_eq!(items.len(), Pattern::names().count());
    assert_eq!(names(&items, "gosper swallow"), ["Eater 1"]);
    assert_eq!(
        ["gosper", "glider"].map(|query| names(&items, query).remove(0)),
        ["Gosper glider gun", "Glider"]
    );
}

#[test]
fn a_thumbnail_shows_every_cell_of_tiles_and_of_trees() {
    let folder = tempfile::tempdir().unwrap();
    for (text, name) in
        [("3o500$900bo!", "a.rle"), ("3o$o!", "b.mc"), ("x=0,y=0,rule=WireWorld\nABC$C!", "c.mc")]
    {
        let path = folder.path().join(name);
        text.parse::<Pattern>().unwrap().save(&path).unwrap();
        let preview = Preview::of(&Source::File(path), &crate::Context::new()).unwrap();
        let shown: u32 = preview.blocks.iter().map(|block| block & Picture::MAX_COUNT).sum();
        assert!(shown == 4 && preview.camera.viewport().columns <= 96, "{name}");
    }
}

#[test]
fn the_newest_golly_is_found() {
    let folder = tempfile::tempdir().unwrap();
    for name in
        ["Golly-4.2-win/Patterns", "Golly-4.3-win/Patterns", "golly-notes", "other/Patterns"]
    {
        std::fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    let places = [folder.path().join("absent"), folder.path().into()];
    assert_eq!(
        crate::runtime::folders::of_golly_in("Patterns", places),
        Some(folder.path().join("Golly-4.3-win/Patterns"))
    );
}
