//! Any number of points as a bounded number of marks.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use plotters::style::{Color, RGBColor};

use super::plot::{Drawn, Frame, Plot, Point};

/// The most marks in a figure. Each takes about 100 bytes.
const MARKS: usize = 12_000;
/// The side of a pixel on the canvas.
const PIXEL: usize = 2;

/// The highest layer that has a point in each pixel, counted from 1.
pub(super) struct Dots<'a> {
    frame: &'a Frame,
    rows: usize,
    pixels: Vec<AtomicU8>,
}

/// Points that touch, one above another.
struct Mark {
    layer: u8,
    top: Point,
    bottom: Point,
}

impl<'a> Dots<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let [columns, rows] = [frame.size.0, frame.size.1].map(|side| side as usize / PIXEL + 1);
        Self { frame, rows, pixels: (0..columns * rows).map(|_| AtomicU8::new(0)).collect() }
    }

    /// Adds a point. The result does not depend on the order, so threads may share the work.
    pub fn add(&self, x: f64, y: f64, layer: u8) {
        let (x, y) = self.frame.point(x, y);
        let pixel = &self.pixels[x as usize / PIXEL * self.rows + y as usize / PIXEL];
        if pixel.load(Relaxed) <= layer {
            pixel.fetch_max(layer + 1, Relaxed);
        }
    }

    /// Draws the points in each layer's colour and radius.
    pub fn draw(&self, plot: &Plot, layers: &[(RGBColor, u32)]) -> Drawn {
        let mut marks = (1..).map(|step| self.marks(step)).find(|marks| marks.len() <= MARKS);
        let marks = marks.get_or_insert_default();
        marks.sort_by_key(|mark| mark.layer);
        marks.iter().try_for_each(|&Mark { layer, top, bottom }| {
            let (colour, radius) = layers[usize::from(layer - 1)];
            if top == bottom {
                plot.circle(top, radius, colour.filled())
            } else {
                plot.line([top, bottom], colour.stroke_width(2 * radius))
            }
        })
    }

    /// The marks when `step` columns of pixels are drawn as one.
    fn marks(&self, step: usize) -> Vec<Mark> {
        let mut marks: Vec<Mark> = Vec::new();
        for (place, columns) in self.pixels.chunks(step * self.rows).enumerate() {
            let x = (PIXEL * place * step + step - 1) as i32;
            for row in 0..self.rows {
                let across = columns[row..].iter().step_by(self.rows);
                let layer = across.fold(0, |most, pixel| pixel.load(Relaxed).max(most));
                let at = (x, (PIXEL * row) as i32);
                let touches = |mark: &Mark| {
                    mark.bottom.0 == x && at.1 - mark.bottom.1 <= (PIXEL * (step + 1)) as i32
                };
                match marks.last_mut() {
                    _ if layer == 0 => {}
                    Some(mark) if mark.layer == layer && touches(mark) => mark.bottom = at,
                    _ => marks.push(Mark { layer, top: at, bottom: at }),
                }
            }
        }
        marks
    }
}
