//! The path from the compute shader to pixels, off screen.

use crate::folder::Folder;
use crate::needs::ADAPTER;
use crate::support::{GLIDER, board, gpu, setup, start};
use cellwright::internal::{Camera, Raster, Renderer};
use cellwright::{Edges, EngineKind, Framing, Point, Rect, Simulation, Soup, Theme};
use std::num::NonZero;
use wgpu::TextureFormat;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(ADAPTER =>
        cells_grid_and_edge_are_drawn_where_they_are,
        a_lone_glider_shows_on_a_huge_board,
        denser_soups_are_brighter,
        trails_fade_where_cells_have_changed,
        each_state_has_a_colour_of_its_own,
        the_newborn_glow_and_the_long_still_recede,
        hexagons_and_triangles_are_drawn_where_the_pointer_finds_them,
        the_cpu_draws_what_the_gpu_does,
        every_engine_and_format_gives_the_same_image,
        a_saved_picture_has_the_colours_of_the_window,
    )
}

const SCREEN: [u32; 2] = [301, 200];

struct Image {
    pixels: Vec<u32>,
    camera: Camera,
}

impl Image {
    fn fitted(simulation: &mut Simulation, format: TextureFormat) -> Self {
        let mut camera = Camera::new(SCREEN);
        camera.fit(simulation.grid().bounds().unwrap());
        let mut renderer = Renderer::new(gpu(), format);
        renderer.set_picture(simulation.picture(camera.viewport()).unwrap(), Some(1));
        let target = gpu().render_target("screen", SCREEN, format);
        renderer.draw(&target, &camera, simulation.rule());
        Self { pixels: gpu().download_image(&target).unwrap(), camera }
    }

    fn of(simulation: &mut Simulation) -> Self {
        Self::fitted(simulation, TextureFormat::Rgba8Unorm)
    }

    fn rgb(&self, x: u32, y: u32) -> [u8; 3] {
        let [red, green, blue, _] = self.pixels[(y * SCREEN[0] + x) as usize].to_le_bytes();
        [red, green, blue]
    }

    fn brightness(&self, x: u32, y: u32) -> u32 {
        self.rgb(x, y).map(u32::from).iter().sum()
    }

    fn cell(&self, x: u32, y: u32) -> Point {
        self.camera.cell_at([x, y].map(f64::from))
    }
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (1..SCREEN[1] - 1).flat_map(|y| (1..SCREEN[0] - 1).map(move |x| (x, y)))
}

fn cells_grid_and_edge_are_drawn_where_they_are() {
    let mut simulation = start(GLIDER, &board(EngineKind::Gpu, 13, 9, Edges::Dead));
    simulation.advance(4).unwrap();
    let alive = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y));
    let (image, bounds) = (Image::of(&mut simulation), simulation.grid().bounds().unwrap());
    let mut seen = [0; 5];
    for (x, y) in pixels() {
        let (cell, [red, _, blue], brightness) =
            (image.cell(x, y), image.rgb(x, y), image.brightness(x, y));
        let around = [(x - 1, y - 1), (x + 1, y - 1), (x - 1, y + 1), (x + 1, y + 1)];
        let (kind, is_right) = if bounds.contains(cell) {
            if image.cell(x - 1, y - 1) != cell {
                let before = image.cell(x - 1, y - 1);
                let is_bold = (cell.x == 0 && before.x != 0) || (cell.y == 0 && before.y != 0);
                (0, if is_bold { 170..250 } else { 80..130 }.contains(&brightness))
            } else if alive.contains(&cell) {
                (1, brightness > 650)
            } else {
                (2, brightness < 60)
            }
        } else if around.iter().any(|&(x, y)| bounds.contains(image.cell(x, y))) {
            (3, red > 180 && blue < 90)
        } else {
            (4, (80..150).contains(&brightness))
        };
        let name = ["a grid line", "a live cell", "a dead cell", "the edge", "outside"][kind];
        assert!(is_right, "({x}, {y}) is {name}, and has the colour {:?}", image.rgb(x, y));
        seen[kind] += 1;
    }
    assert!(!seen.contains(&0), "{seen:?}");
}

fn a_lone_glider_shows_on_a_huge_board() {
    let mut simulation = start(GLIDER, &board(EngineKind::Gpu, 20_000, 12_000, Edges::Dead));
    let image = Image::of(&mut simulation);
    let lit: Vec<_> = pixels().filter(|&(x, y)| image.rgb(x, y)[2] > 120).collect();
    assert!((1..=4).contains(&lit.len()), "{lit:?}");
    assert!(lit.iter().all(|&(x, y)| x.abs_diff(150) <= 1 && y.abs_diff(100) <= 1), "{lit:?}");
}

fn denser_soups_are_brighter() {
    let ranges = [0.05, 0.3, 0.9].map(|density| {
        let soup = Soup::with_density(density).unwrap().seeded(1);
        let options = board(EngineKind::Gpu, 6000, 4000, Edges::Dead);
        let image = Image::of(&mut setup(&options).start_soup(&soup).unwrap());
        let row = (50..250).map(|x| image.brightness(x, 100));
        (row.clone().min().unwrap(), row.max().unwrap())
    });
    assert!(ranges[0].1 < ranges[1].0 && ranges[1].1 < ranges[2].0, "{ranges:?}");
}

fn every_engine_and_format_gives_the_same_image() {
    let image = |engine, format| {
        let options = board(engine, 700, 333, Edges::Wrap);
        let mut simulation = setup(&options).start_soup(&Soup::default().seeded(2)).unwrap();
        simulation.advance(8).unwrap();
        Image::fitted(&mut simulation, format)
    };
    let wanted = image(EngineKind::Gpu, TextureFormat::Rgba8Unorm);
    for engine in [EngineKind::Cpu, EngineKind::Reference, EngineKind::Sparse] {
        assert!(image(engine, TextureFormat::Rgba8Unorm).pixels == wanted.pixels, "{engine}");
    }
    let srgb = image(EngineKind::Gpu, TextureFormat::Rgba8UnormSrgb);
    assert!(pixels().all(|(x, y)| srgb.brightness(x, y).abs_diff(wanted.brightness(x, y)) <= 3));
}

fn each_state_has_a_colour_of_its_own() {
    for rule in ["LifeHistory", "WireWorld", "345/2/9"] {
        let options = board(EngineKind::Gpu, 13, 9, Edges::Dead)
            .rule(rule.parse::<cellwright::Rule>().unwrap());
        let mut simulation = setup(&options).start_empty().unwrap();
        let cell_in = |state: u16| Point::new(i64::from(state) - 5, 0);
        let states = 0..simulation.rule().states();
        states
            .clone()
            .for_each(|state| simulation.set_cells([cell_in(state)], state as u8).unwrap());
        let image = Image::of(&mut simulation);
        let colours = states.clone().map(|state| {
            let (x, y) =
                pixels().filter(|&(x, y)| image.cell(x, y) == cell_in(state)).last().unwrap();
            image.rgb(x, y).map(|channel| channel / 16)
        });
        assert_eq!(colours.collect::<std::collections::HashSet<_>>().len(), states.len(), "{rule}");
    }
}

fn trails_fade_where_cells_have_changed() {
    let mut simulation = start("o!", &board(EngineKind::Gpu, 13, 9, Edges::Dead));
    let mut camera = Camera::new(SCREEN);
    let (mut renderer, target) = (
        Renderer::new(gpu(), TextureFormat::Rgba8Unorm),
        gpu().render_target("screen", SCREEN, TextureFormat::Rgba8Unorm),
    );
    renderer.look.trails = true;
    let reds = [0, 1, 2, 3].map(|frame| {
        camera.pan([if frame == 3 { 32.0 } else { 0.0 }, 0.0]);
        renderer.set_picture(simulation.picture(camera.viewport()).unwrap(), Some(1));
        renderer.draw(&target, &camera, simulation.rule());
        simulation.advance(1).unwrap();
        let image = Image { pixels: gpu().download_image(&target).unwrap(), camera };
        [0, 1].map(|x| {
            let [x, y] = camera.pixel_of(Point::new(x, 0)).map(|pixel| pixel as u32 + 8);
            image.rgb(x, y)[0]
        })
    });
    let (where_it_died, beside_it) = (reds.map(|red| red[0]), reds.map(|red| red[1]));
    assert!(
        where_it_died.is_sorted_by(|earlier, later| earlier > later) && where_it_died[3] > 100,
        "{reds:?}"
    );
    assert!(beside_it.iter().all(|&red| red < 20), "{reds:?}");
}

fn a_saved_picture_has_the_colours_of_the_window() {
    let folder = Folder::new();
    for (rule, theme, side) in [
        ("Life", Theme::Dark, 128),
        ("Life", Theme::Light, 512),
        ("345/2/9", Theme::Dark, 512),
        ("345/2/9", Theme::Light, 128),
    ] {
        let options = board(EngineKind::Gpu, 600, 600, Edges::Wrap)
            .rule(rule.parse::<cellwright::Rule>().unwrap());
        let mut simulation = setup(&options).start_soup(&Soup::default().seeded(1)).unwrap();
        simulation.advance(10).unwrap();
        let (region, block) =
            (Rect::new(-side / 2, -side / 2, side as u64, side as u64), side as u64 / 128);
        let framing = Framing::new().region(region).cells_per_pixel(NonZero::new(block).unwrap());
        simulation.save_picture(folder.path().join("p.png"), framing.theme(theme)).unwrap();

        let mut camera = Camera::new([128; 2]);
        camera.fit(Rect::new(region.x * 15 / 16, region.y * 15 / 16, 120 * block, 120 * block));
        let mut renderer = Renderer::new(gpu(), TextureFormat::Rgba8Unorm);
        renderer.look.theme = theme;
        renderer.set_picture(simulation.picture(camera.viewport()).unwrap(), Some(1));
        let target = gpu().render_target("screen", [128; 2], TextureFormat::Rgba8Unorm);
        renderer.draw(&target, &camera, simulation.rule());
        let shown = gpu().download_image(&target).unwrap();
        for (saved, shown) in folder.picture("p.png").1.into_iter().zip(shown) {
            let agrees =
                saved.into_iter().zip(shown.to_le_bytes()).all(|(a, b)| a.abs_diff(b) <= 1);
            assert!(agrees, "{rule}, {theme:?}: {saved:?} and {:?}", shown.to_le_bytes());
        }
    }
}

fn the_newborn_glow_and_the_long_still_recede() {
    let mut simulation = start("2o$2o4b3o!", &board(EngineKind::Gpu, 13, 9, Edges::Dead));
    let (mut renderer, camera) =
        (Renderer::new(gpu(), TextureFormat::Rgba8Unorm), Camera::new(SCREEN));
    let target = gpu().render_target("screen", SCREEN, TextureFormat::Rgba8Unorm);
    renderer.look.ages = true;
    // These are a cell of the block, and then one that the blinker has just brought to life.
    let [first, young, old, restarted] = [None, Some(9), Some(201), None].map(|generations| {
        simulation.advance(generations.unwrap_or(0)).unwrap();
        renderer.set_picture(simulation.picture(camera.viewport()).unwrap(), generations);
        renderer.draw(&target, &camera, simulation.rule());
        let image = Image { pixels: gpu().download_image(&target).unwrap(), camera };
        [Point::new(-4, 0), Point::new(4, 0)].map(|cell| {
            let [x, y] = camera.pixel_of(cell).map(|pixel| pixel as u32 + 8);
            image.brightness(x, y)
        })
    });
    assert!(
        old[1] > first[0] && first[0] > young[0] && young[0] > old[0],
        "{first:?} {young:?} {old:?}"
    );
    assert_eq!(restarted, first);
}

fn hexagons_and_triangles_are_drawn_where_the_pointer_finds_them() {
    for rule in ["B2/S34H", "R1,C2,S3-5,B4,NL"] {
        let options = board(EngineKind::Gpu, 12, 8, Edges::Dead)
            .rule(rule.parse::<cellwright::Rule>().unwrap());
        let mut simulation = setup(&options).start_soup(&Soup::default().seeded(4)).unwrap();
        let (cells, mut camera) =
            (simulation.to_pattern().unwrap(), Camera::new(SCREEN).for_rule(simulation.rule()));
        camera.pan([13.3, -7.0]);
        let mut renderer = Renderer::new(gpu(), TextureFormat::Rgba8Unorm);
        renderer.look.grid = false;
        renderer.set_picture(simulation.picture(camera.viewport()).unwrap(), None);
        let target = gpu().render_target("screen", SCREEN, TextureFormat::Rgba8Unorm);
        renderer.draw(&target, &camera, simulation.rule());
        let image = Image { pixels: gpu().download_image(&target).unwrap(), camera };
        let is_lit = |&(x, y): &(u32, u32)| image.brightness(x, y) > 650;
        let wrong =
            pixels().filter(|at| is_lit(at) != (cells.state(image.cell(at.0, at.1)) == 1)).count();
        // A pixel whose centre lies on a boundary may go either way.
        assert!(wrong < 20 && pixels().filter(is_lit).count() > 4000, "{rule}: {wrong}");
    }
}

fn the_cpu_draws_what_the_gpu_does() {
    for (rule, pixels_per_cell, has_activity) in [
        ("JvN29", 9.0, false),
        ("Life", 7.0, true),
        ("345/2/9", 0.5, true),
        ("B2/S34H", 5.0, false),
        ("R1,C2,S3-5,B4,NL", 4.0, false),
    ] {
        let options = board(EngineKind::Cpu, 1000, 1000, Edges::Wrap)
            .rule(rule.parse::<cellwright::Rule>().unwrap());
        let mut simulation = setup(&options).start_soup(&Soup::default().seeded(4)).unwrap();
        for state in 1..simulation.rule().states() as u8 {
            simulation.set_cells([Point::new(i64::from(state) - 14, 0)], state).unwrap();
        }
        let (rule, mut renderer) =
            (simulation.rule().clone(), Renderer::new(gpu(), TextureFormat::Rgba8Unorm));
        (renderer.look.ages, renderer.look.trails, renderer.look.theme) =
            (has_activity, has_activity, Theme::Ember);
        let (mut camera, mut raster) =
            (Camera::new(SCREEN).for_rule(&rule), Raster::new(&rule, renderer.look));
        camera.set_pixels_per_cell(pixels_per_cell);
        for generations in [None, Some(1), Some(5)] {
            camera.pan([13.0, -7.0]);
            simulation.advance(generations.filter(|_| has_activity).unwrap_or(0)).unwrap();
            let mut picture = || simulation.picture(camera.viewport()).unwrap();
            renderer.set_picture(picture(), generations);
            raster.set_picture(camera.viewport(), picture().into_blocks().unwrap(), generations);
        }
        let target = gpu().render_target("screen", SCREEN, TextureFormat::Rgba8Unorm);
        renderer.draw(&target, &camera, &rule);
        let pairs =
            raster.draw(&camera).pixels.into_iter().zip(gpu().download_image(&target).unwrap());
        let differs = |(own, shown): &([u8; 4], u32)| {
            own.iter().zip(shown.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 1)
        };
        let wrong = pairs.filter(differs).count();
        assert!(wrong < 20, "{rule}: {wrong}");
    }
}
