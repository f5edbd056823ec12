//! The icons, which are drawn as lines on a square of 16 units, so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Menu,
    Run,
    Pause,
    Step,
    StepBack,
    Reset,
    Gallery,
    Soup,
    Help,
    Close,
    Add,
    Tick,
    Chevron,
    Alert,
    Info,
    Draw,
    Line,
    Select,
    Pan,
    Eyedropper,
    FlipX,
    FlipY,
    Clockwise,
    Anticlockwise,
    Shrink,
    Copy,
    Delete,
    Identify,
    Census,
    Picture,
    Stamp,
    Share,
}

#[derive(Clone, Copy)]
enum Part {
    /// A line through these points, given as x, y, x, y and so on.
    Path(&'static [f32]),
    /// A filled convex polygon, whose points go clockwise.
    Solid(&'static [f32]),
    /// A centre, a radius, and the degrees clockwise from the east at which the arc starts and ends.
    Arc([f32; 2], f32, [f32; 2]),
    Dot([f32; 2], f32),
    /// An icon's mirror image, with left and right swapped.
    Mirrored(Icon),
    /// An icon with its x and y swapped.
    Transposed(Icon),
}

impl Icon {
    #[rustfmt::skip]
    fn parts(self) -> &'static [Part] {
        use Part::*;
        const CIRCLE: [f32; 2] = [0.0, 360.0];
        match self {
            Self::Menu => &[Path(&[2., 4., 14., 4.]), Path(&[2., 8., 14., 8.]), Path(&[2., 12., 14., 12.])],
            Self::Run => &[Solid(&[4.5, 2., 14., 8., 4.5, 14.])],
            Self::Pause => &[Solid(&[3., 2., 7., 2., 7., 14., 3., 14.]), Solid(&[9., 2., 13., 2., 13., 14., 9., 14.])],
            Self::Step => &[Solid(&[3., 3., 10.5, 8., 3., 13.]), Solid(&[11., 3., 13., 3., 13., 13., 11., 13.])],
            Self::StepBack => &[Solid(&[13., 3., 13., 13., 5.5, 8.]), Solid(&[3., 3., 5., 3., 5., 13., 3., 13.])],
            Self::Reset => &[Arc([8., 8.], 5.7, [205., 520.]), Path(&[2.4, 1.8, 2.4, 5.9, 6.5, 5.9])],
            Self::Gallery => &[
                Path(&[2., 2., 7., 2., 7., 7., 2., 7., 2., 2.]), Solid(&[9., 1.5, 14.5, 1.5, 14.5, 7.5, 9., 7.5]),
                Path(&[2., 9.5, 7., 9.5, 7., 14., 2., 14., 2., 9.5]), Path(&[9.5, 9.5, 14., 9.5, 14., 14., 9.5, 14., 9.5, 9.5]),
            ],
            Self::Soup => &[
                Path(&[2., 2., 14., 2., 14., 14., 2., 14., 2., 2.]), Dot([5., 5.], 1.2), Dot([11., 5.], 1.2), Dot([8., 8.], 1.2),
                Dot([5., 11.], 1.2), Dot([11., 11.], 1.2),
            ],
            Self::Help => &[Arc([8., 8.], 7., CIRCLE), Arc([8., 6.3], 2.1, [180., 440.]), Path(&[8., 8.2, 8., 9.8]), Dot([8., 12.], 0.9)],
            Self::Add => &[Path(&[8., 3., 8., 13.]), Path(&[3., 8., 13., 8.])],
            Self::Close => &[Path(&[4., 4., 12., 12.]), Path(&[12., 4., 4., 12.])],
            Self::Tick => &[Path(&[3., 8.5, 6.5, 12., 13., 4.5])],
            Self::Chevron => &[Path(&[4.5, 6.5, 8., 10., 11.5, 6.5])],
            Self::Alert => &[Path(&[8., 14., 1., 14., 8., 1.8, 15., 14., 8., 14.]), Path(&[8., 6., 8., 10.]), Dot([8., 11.9], 0.9)],
            Self::Info => &[Arc([8., 8.], 7., CIRCLE), Path(&[8., 7., 8., 12.]), Dot([8., 4.7], 1.)],
            Self::Draw => &[Path(&[9., 4., 11., 2., 14., 5., 5.8, 13.2, 2., 14., 2.8, 10.2, 9., 4., 12., 7.])],
            Self::Line => &[Path(&[3., 13., 13., 3.]), Dot([3., 13.], 2.), Dot([13., 3.], 2.)],
            Self::Select => &[
                Path(&[2., 5., 2., 2., 5., 2.]), Path(&[11., 2., 14., 2., 14., 5.]), Path(&[14., 11., 14., 14., 11., 14.]),
                Path(&[5., 14., 2., 14., 2., 11.]), Path(&[7., 2., 9., 2.]), Path(&[7., 14., 9., 14.]), Path(&[2., 7., 2., 9.]),
                Path(&[14., 7., 14., 9.]),
            ],
            Self::Pan => &[
                Path(&[8., 1.5, 8., 14.5]), Path(&[1.5, 8., 14.5, 8.]), Path(&[6., 3.3, 8., 1.3, 10., 3.3]),
                Path(&[6., 12.7, 8., 14.7, 10., 12.7]), Path(&[3.3, 6., 1.3, 8., 3.3, 10.]), Path(&[12.7, 6., 14.7, 8., 12.7, 10.]),
            ],
            Self::Eyedropper => &[
                Path(&[8.3, 5.3, 2.8, 10.8, 2., 14., 5.2, 13.2, 10.7, 7.7]), Path(&[7., 3.5, 12.5, 9.]),
                Solid(&[8.3, 4.7, 11., 2., 14., 5., 11.3, 7.7]), Dot([12.5, 3.5], 2.1),
            ],
            Self::FlipX => &[Path(&[8., 1., 8., 15.]), Solid(&[1., 4., 6., 8., 1., 12.]), Path(&[14.5, 8., 14.5, 11.5, 10.5, 8., 14.5, 4.5, 14.5, 8.])],
            Self::FlipY => &[Transposed(Self::FlipX)],
            Self::Clockwise => &[Path(&[2., 8., 8., 8., 8., 14., 2., 14., 2., 8.]), Arc([6., 9.5], 6.5, [265., 360.]), Path(&[10., 7.5, 12.5, 10.2, 15., 7.5])],
            Self::Anticlockwise => &[Mirrored(Self::Clockwise)],
            Self::Shrink => &[Path(&[2., 6., 6., 6., 6., 2.]), Path(&[10., 2., 10., 6., 14., 6.]), Path(&[14., 10., 10., 10., 10., 14.]), Path(&[6., 14., 6., 10., 2., 10.])],
            Self::Copy => &[Path(&[5.5, 5.5, 14., 5.5, 14., 14., 5.5, 14., 5.5, 5.5]), Path(&[2., 11., 2., 2., 11., 2.])],
            Self::Delete => &[Path(&[2., 4., 14., 4.]), Path(&[6., 4., 6., 1.8, 10., 1.8, 10., 4.]), Path(&[3.7, 4., 4.5, 14., 11.5, 14., 12.3, 4.])],
            Self::Identify => &[Arc([6.8, 6.8], 4.8, CIRCLE), Path(&[10.3, 10.3, 14.5, 14.5])],
            Self::Census => &[Path(&[2., 3.5, 14., 3.5]), Path(&[2., 8., 10., 8.]), Path(&[2., 12.5, 6., 12.5])],
            Self::Picture => &[Path(&[1.5, 2.5, 14.5, 2.5, 14.5, 13.5, 1.5, 13.5, 1.5, 2.5]), Path(&[1.5, 11.5, 5.5, 7.5, 11.5, 13.5]), Dot([10.7, 6.2], 1.4)],
            Self::Share => &[Path(&[12., 3., 3.5, 8., 12., 13.]), Dot([12., 3.], 2.3), Dot([3.5, 8.], 2.3), Dot([12., 13.], 2.3)],
            Self::Stamp => &[Path(&[8., 3., 8., 13.]), Path(&[3., 8., 13., 8.])],
        }
    }

    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let unit = rect.width() / 16.0;
        self.paint_with(
            painter,
            &|point| rect.min + point * unit,
            Stroke::new(1.4 * unit.sqrt(), colour),
            unit,
        );
    }

    fn paint_with(
        self,
        painter: &Painter,
        place: &dyn Fn(Vec2) -> Pos2,
        stroke: Stroke,
        unit: f32,
    ) {
        let points =
            |numbers: &[f32]| numbers.chunks(2).map(|xy| place(vec2(xy[0], xy[1]))).collect();
        for &part in self.parts() {
            match part {
                Part::Path(numbers) => _ = painter.line(points(numbers), stroke),
                Part::Solid(numbers) => {
                    _ = painter.add(Shape::convex_polygon(
                        points(numbers),
                        stroke.color,
                        Stroke::NONE,
                    ))
                }
                Part::Arc(centre, radius, [start, end]) => {
                    let angles = (0..=24)
                        .map(|step| (start + (end - start) * step as f32 / 24.0).to_radians());
                    painter.line(
                        angles
                            .map(|angle| place(Vec2::from(centre) + radius * Vec2::angled(angle)))
                            .collect(),
                        stroke,
                    );
                }
                Part::Dot(centre, radius) => {
                    _ = painter.circle_filled(place(centre.into()), radius * unit, stroke.color)
                }
                Part::Mirrored(icon) => {
                    icon.paint_with(painter, &|at| place(vec2(16.0 - at.x, at.y)), stroke, unit)
                }
                Part::Transposed(icon) => {
                    icon.paint_with(painter, &|at| place(at.yx()), stroke, unit)
                }
            }
        }
    }

    /// The icon as a part of a button, in the colour of its text.
    pub fn atom(self, side: f32) -> egui::Atom<'static> {
        egui::Atom::paint(Vec2::splat(side), move |ui, at| {
            self.paint(ui.painter(), at.rect, at.fallback_text_color)
        })
    }
}
