//! A pair of axes, and the marks that every figure draws on them.
//!
//! Lengths are in half pixels, since plotters rounds coordinates and curves would look jagged.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, KNEE};

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Point = (i32, i32);

pub(super) const INK: RGBColor = RGBColor(0x1d, 0x25, 0x30);
pub(super) const GREY: RGBColor = RGBColor(0x8a, 0x94, 0xa1);
pub(super) const PALE: RGBColor = RGBColor(0xe3, 0xe7, 0xec);
// From Okabe and Ito's palette, which stays distinct in colour blindness.
pub(super) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(super) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

/// The width of a figure that fills the page, and of one of a pair.
pub(super) const FULL_WIDTH: u32 = 2160;
pub(super) const HALF_WIDTH: u32 = 1056;

/// The room that a legend needs above the axes.
pub(super) const LEGEND: i32 = 64;

/// The height of text.
const EM: f64 = 25.0;
/// The gap between the axes and the data, which keeps marks at the limits off the lines.
const INSET: i32 = 10;

/// An upper estimate of the width of `text`, whose font only the browser knows.
pub(super) fn text_width(text: &str) -> i32 {
    let width = |c: char| match c {
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 0.95,
        'A'..='Z' | '&' => 0.73,
        ' '..='~' => 0.57,
        _ => 1.0,
    };
    (EM * text.chars().map(width).sum::<f64>()) as i32
}

fn font(scale: f64) -> FontDesc<'static> {
    // plotters divides the size by 1.24 as it writes SVG.
    ("sans-serif", 1.24 * EM * scale).into_font()
}

/// A figure's size and axes.
pub(super) struct Frame {
    pub size: (u32, u32),
    /// The room above the axes.
    pub top: i32,
    /// The room to their left.
    pub left: i32,
    /// The room to their right.
    pub right: i32,
    pub x: Axis,
    pub y: Axis,
}

pub(super) struct Plot<'a> {
    canvas: DrawingArea<SVGBackend<'a>, Shift>,
    pub frame: &'a Frame,
}

impl Frame {
    pub fn new(size: (u32, u32), x: Axis, y: Axis) -> Self {
        let ticks = y.ticks.iter().map(|tick| text_width(&tick.1)).max().unwrap_or(0);
        let title = if y.title.is_empty() { 0 } else { 50 };
        Self { size, top: 20, left: ticks.max(70) + title + 30, right: 44, x, y }
    }

    /// The top left and bottom right corners of the data's area.
    pub fn corners(&self) -> (Point, Point) {
        let bottom = if self.x.title.is_empty() { 60 } else { 100 };
        ((self.left, self.top), (self.size.0 as i32 - self.right, self.size.1 as i32 - bottom))
    }

    pub fn point(&self, x: f64, y: f64) -> Point {
        let ((left, top), (right, bottom)) = self.corners();
        (self.x.place(x, left, right), self.y.place(y, bottom, top))
    }

    /// Draws the axes and whatever `paint` adds, and gives the SVG.
    pub fn draw(&self, paint: impl FnOnce(&Plot) -> Drawn) -> Drawn<String> {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, self.size).into_drawing_area();
        let plot = Plot { canvas, frame: self };
        plot.axes()?;
        paint(&plot)?;
        plot.canvas.present()?;
        drop(plot);
        Ok(svg)
    }
}

impl Plot<'_> {
    fn axes(&self) -> Drawn {
        let Frame { x, y, size, .. } = self.frame;
        let ((left, top), (right, bottom)) = self.frame.corners();
        let (spine, base) = (left - INSET, bottom + INSET);
        self.line([(spine, top), (spine, base), (right, base)], INK.stroke_width(2))?;
        for (value, label) in &x.ticks {
            let at = self.frame.point(*value, y.low).0;
            self.line([(at, base), (at, base + 8)], INK.stroke_width(2))?;
            self.text(label, (at, base + 28), HPos::Center, INK)?;
        }
        for (value, label) in &y.ticks {
            let at = self.frame.point(x.low, *value).1;
            self.line([(spine - 8, at), (spine, at)], INK.stroke_width(2))?;
            self.text(label, (spine - 14, at), HPos::Right, INK)?;
        }
        if y.squeezed {
            let knee = self.frame.point(x.low, KNEE).1;
            for at in (spine..right).step_by(12) {
                self.line([(at, knee), (at + 2, knee)], GREY.stroke_width(2))?;
            }
        }
        let title = font(1.12).color(&INK).pos(Pos::new(HPos::Center, VPos::Center));
        self.canvas.draw_text(&x.title, &title, ((left + right) / 2, size.1 as i32 - 20))?;
        let upright = title.transform(FontTransform::Rotate270);
        self.canvas.draw_text(&y.title, &upright, (22, (top + bottom) / 2))
    }

    pub fn line(&self, points: impl Into<Vec<Point>>, style: ShapeStyle) -> Drawn {
        self.canvas.draw(&PathElement::new(points, style))
    }

    /// A line through points in the data's units.
    pub fn curve(&self, data: impl IntoIterator<Item = (f64, f64)>, style: ShapeStyle) -> Drawn {
        self.line(self.points(data), style)
    }

    /// A filled shape through points in the data's units.
    pub fn area(&self, data: impl IntoIterator<Item = (f64, f64)>, style: ShapeStyle) -> Drawn {
        self.canvas.draw(&Polygon::new(self.points(data), style))
    }

    fn points(&self, data: impl IntoIterator<Item = (f64, f64)>) -> Vec<Point> {
        data.into_iter().map(|(x, y)| self.frame.point(x, y)).collect()
    }

    pub fn circle(&self, centre: Point, radius: u32, style: ShapeStyle) -> Drawn {
        self.canvas.draw(&Circle::new(centre, radius, style))
    }

    pub fn text(&self, text: &str, at: Point, align: HPos, colour: RGBColor) -> Drawn {
        let style = font(1.0).color(&colour).pos(Pos::new(align, VPos::Center));
        self.canvas.draw_text(text, &style, at)
    }

    /// Names the lines, in a row above the axes. The frame's `top` must be [`LEGEND`].
    pub fn legend(&self, entries: &[(String, RGBColor)]) -> Drawn {
        let (mut x, y) = (self.frame.left, 20);
        entries.iter().try_for_each(|(text, colour)| {
            self.line([(x, y), (x + 32, y)], colour.stroke_width(5))?;
            self.text(text, (x + 44, y), HPos::Left, INK)?;
            x += 44 + text_width(text);
            Ok(())
        })
    }
}
