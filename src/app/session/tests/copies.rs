use super::*;
use crate::app::{DrawingCopy, KeptDrawing};

#[test]
fn the_kept_drawing_follows_edits_and_undo_but_not_a_run() {
    for mut session in
        [session(Origin::Empty, EngineKind::Cpu), session_on_the_plane(Origin::Empty)]
    {
        let mut kept = KeptDrawing::default();
        let mut after = |session: &mut Session, commands: &[Command]| {
            run_all(session, commands.iter().cloned());
            session.update_kept_drawing(&mut kept).map(|copy| match copy {
                DrawingCopy::Replace(file) => Ok(Pattern::read(&file[..]).unwrap().population()),
                other => Err(other),
            })
        };
        let begin = |x| Command::BeginStroke(Point::new(x, 0));
        assert_eq!(after(&mut session, &[]), None);
        assert_eq!(after(&mut session, &[begin(0)]), None);
        assert_eq!(after(&mut session, &[Command::EndDrag]), Some(Ok(1)));
        assert_eq!(after(&mut session, &[begin(5), Command::EndDrag]), Some(Ok(2)));
        assert_eq!(after(&mut session, &[Command::Undo]), Some(Ok(1)));
        assert_eq!(after(&mut session, &[Command::Step]), None);
        assert_eq!(after(&mut session, &[Command::Clear]), None);
        assert_eq!(after(&mut session, &[Command::Discard]), Some(Err(DrawingCopy::Remove)));
    }
}

#[test]
fn a_restored_drawing_is_unsaved_until_it_is_saved() {
    let (mut session, folder) =
        (session_on_the_plane(pattern("3o!")), tempfile::tempdir().unwrap());
    session.note_restored();
    assert!(run_all(&mut session, [Command::Quit]).question.is_some());
    assert!(run_all(&mut session, [Command::Save(folder.path().join("a.rle"))]).has_quit);
}
