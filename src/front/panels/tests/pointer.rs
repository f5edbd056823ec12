use super::*;

fn middle_of(tester: &Tester, (x, y): (i64, i64)) -> egui::Pos2 {
    let [first, _, last, _] = tester.state().view.camera.corners_of(crate::Rect::new(x, y, 1, 1));
    [0, 1].map(|axis| (first[axis] + last[axis]) as f32 / 2.0).into()
}

fn drag(tester: &mut Tester, path: &[(i64, i64)]) -> Status {
    let path: Vec<_> = path.iter().map(|&cell| middle_of(tester, cell)).collect();
    tester.drag_at(path[0]);
    path.iter().for_each(|&at| tester.hover_at(at));
    tester.drop_at(path[path.len() - 1]);
    settle(tester)
}

#[test]
fn each_tool_does_its_work_on_squares_and_on_hexagons() {
    for rule in ["Life", "B2/S34H"] {
        let mut tester = open(LARGE);
        tester.state_mut().app.send(Command::SetRule(rule.parse().unwrap()));
        press(&mut tester, "/");
        assert_eq!(drag(&mut tester, &[(-9, 5), (0, 12), (-3, 5)]).population, 5 + 7);
        press(&mut tester, "s");
        assert_eq!(
            drag(&mut tester, &[(-5, 6), (-9, 4)]).selection,
            Some((crate::Rect::new(-9, 4, 5, 3), Some(5)))
        );
        drag(&mut tester, &[(-7, 5), (0, 0), (3, 7)]);
        let status = chord(&mut tester, Modifiers::SHIFT, Key::ArrowUp);
        assert_eq!(
            (status.selection, status.population),
            (Some((crate::Rect::new(1, 5, 5, 3), Some(5))), 12)
        );
        assert!(shows(&tester, "5×3 at (1, 5), 5 cells"));
        for (cell, state) in [((1, 5), 0), ((1, 6), 1)] {
            press(&mut tester, "e");
            assert_eq!(drag(&mut tester, &[cell]).brush.state, state);
        }

        press(&mut tester, "h");
        let goal = middle_of(&tester, (4, 9));
        assert_eq!(drag(&mut tester, &[(0, 0), (4, 9)]).population, 12);
        assert!(middle_of(&tester, (0, 0)).distance(goal) < 2.0);
    }
}

#[test]
fn where_a_cell_is_smaller_than_a_pixel_the_left_button_pans() {
    let mut tester = open_with(LARGE, "2000", Panels::default());
    press(&mut tester, "f");
    let before = middle_of(&tester, (0, 0));
    let status = drag(&mut tester, &[(0, 0), (300, 0)]);
    assert!(shows(&tester, "scale 1:3") && !status.can_undo);
    assert_eq!(middle_of(&tester, (0, 0)) - before, egui::vec2(100.0, 0.0));
}

#[test]
fn a_drag_past_the_edge_scrolls_and_goes_on() {
    let mut tester = open_with(LARGE, "2000", Panels::default());
    tester.state_mut().view.camera.set_pixels_per_cell(10.0);
    press(&mut tester, "s");
    tester.drag_at([640.0, 400.0].into());
    tester.hover_at([1279.0, 400.0].into());
    let widths = [(); 2].map(|()| settle(&mut tester).selection.unwrap().0.width);
    assert!(widths[0] > 64 && widths[1] > widths[0], "{widths:?}");
}

#[test]
fn the_map_moves_the_view() {
    let mut tester = open_with(LARGE, "2000", Panels::default());
    let Program { app, view, panels, .. } = tester.state_mut();
    view.camera.set_pixels_per_cell(10.0);
    app.set_view(Some(View { has_overview: true, ..View::of(view.camera.viewport()) }));
    panels.set_overview(app.settle().overview.unwrap());
    settle(&mut tester);
    let at = tester.get_by_label("Overview map").rect().lerp_inside([0.75, 0.25]);
    tester.hover_at(at);
    tester.drag_at(at);
    tester.drop_at(at);
    assert!(!settle(&mut tester).can_undo);
    let Point { x, y } = tester.state().view.camera.cell_at([640.0, 400.0]);
    assert!(x.abs_diff(500) < 20 && y.abs_diff(-500) < 20, "({x}, {y})");
}

#[test]
fn a_paste_is_repeated_if_that_is_ticked_and_enter_puts_it_down() {
    let mut tester = open(LARGE);
    tester.event(Event::Paste("2o!".into()));
    settle(&mut tester);
    click(&mut tester, "Repeat");
    assert_eq!([(5, 5), (5, 8)].map(|cell| drag(&mut tester, &[cell]).population), [7, 9]);
    click(&mut tester, "Repeat");
    click(&mut tester, "Xor");
    let status = chord(&mut tester, Modifiers::NONE, Key::Enter);
    assert_eq!((status.population, status.paused, status.held_paste.is_none()), (7, true, true));
}

#[test]
fn a_pinch_zooms_about_as_far_as_the_fingers_move() {
    let mut tester = open_with([900.0, 600.0], "30", Panels::default());
    tester.event(Event::PointerMoved(egui::pos2(450.0, 300.0)));
    settle(&mut tester);
    let pixels_per_cell = |tester: &Tester| {
        let camera = &tester.state().view.camera;
        let [left, right] = [0, 1000].map(|x| camera.pixel_of(Point::new(x, 0))[0]);
        (right - left) / 1000.0
    };
    let before = pixels_per_cell(&tester);
    (0..35).for_each(|_| tester.event(Event::Zoom(1.02)));
    settle(&mut tester);
    let gain = pixels_per_cell(&tester) / before;
    assert!((1.6..2.4).contains(&gain), "{gain}");
}
