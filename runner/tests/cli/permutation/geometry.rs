//! Twisty puzzles as stickers in space. They share no code and no numbering with the product.

use std::f64::consts::TAU;

/// To the right, up, and to the front.
type Point = [f64; 3];

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn sum(terms: &[(f64, Point)]) -> Point {
    [0, 1, 2].map(|axis| terms.iter().map(|(factor, point)| factor * point[axis]).sum())
}

fn unit(point: Point) -> Point {
    sum(&[(1.0 / dot(point, point).sqrt(), point)])
}

/// `point` after so much of a whole turn, clockwise for someone who looks down `axis`.
fn turned(point: Point, axis: Point, share: f64) -> Point {
    let ([a, b, c], [x, y, z], (sin, cos)) = (axis, point, (-TAU * share).sin_cos());
    let cross = [b * z - c * y, c * x - a * z, a * y - b * x];
    sum(&[(cos, point), (sin, cross), (dot(axis, point) * (1.0 - cos), axis)])
}

/// It turns all that lies beyond `cut` on its axis.
struct Family {
    name: String,
    axis: Point,
    cut: f64,
    share: f64,
}

pub struct Shape {
    /// Each sticker's face, and a point on it.
    stickers: Vec<(usize, Point)>,
    families: Vec<Family>,
}

const WHOLE: f64 = -9.0;
/// For each face of a cube: its name, its direction, and those to the right and down in a net.
const CUBE: [(&str, [Point; 3]); 6] = [
    ("U", [[0., 1., 0.], [1., 0., 0.], [0., 0., 1.]]),
    ("R", [[1., 0., 0.], [0., 0., -1.], [0., -1., 0.]]),
    ("F", [[0., 0., 1.], [1., 0., 0.], [0., -1., 0.]]),
    ("D", [[0., -1., 0.], [1., 0., 0.], [0., 0., -1.]]),
    ("L", [[-1., 0., 0.], [0., 0., 1.], [0., -1., 0.]]),
    ("B", [[0., 0., -1.], [-1., 0., 0.], [0., -1., 0.]]),
];

impl Shape {
    pub fn named(name: &str) -> Self {
        match name {
            "skewb" => Self::skewb(),
            "megaminx" => Self::megaminx(),
            "fto" => Self::octahedron(),
            _ => Self::cube(name[..1].parse().unwrap()),
        }
    }

    fn add(&mut self, name: &str, axis: Point, cut: f64, share: f64) {
        self.families.push(Family { name: name.to_owned(), axis: unit(axis), cut, share });
    }

    /// A cube with stickers at these places on each face.
    fn with_square_faces(places: &[(f64, f64)]) -> Self {
        let mut shape = Self { stickers: Vec::new(), families: Vec::new() };
        for (face, (_, [out, right, down])) in CUBE.into_iter().enumerate() {
            let point = |&(row, column)| sum(&[(1.0, out), (column, right), (row, down)]);
            shape.stickers.extend(places.iter().map(|place| (face, point(place))));
        }
        for (name, face) in [("y", 0), ("x", 1), ("z", 2)] {
            shape.add(name, CUBE[face].1[0], WHOLE, 0.25);
        }
        shape
    }

    fn cube(side: usize) -> Self {
        let middle = |cell: usize| (2 * cell + 1) as f64 / side as f64 - 1.0;
        let places = (0..side * side).map(|cell| (middle(cell / side), middle(cell % side)));
        let mut shape = Self::with_square_faces(&Vec::from_iter(places));
        for (face, [out, ..]) in CUBE {
            let names = ["{}", "{}w", "3{}w", "4{}w"].map(|it| it.replace("{}", face));
            for (layers, name) in (1..side).zip(names) {
                shape.add(&name, out, 1.0 - 2.0 * layers as f64 / side as f64, 0.25);
            }
        }
        shape
    }

    fn skewb() -> Self {
        let places = [(0.0, 0.0), (0.7, 0.7), (0.7, -0.7), (-0.7, 0.7), (-0.7, -0.7)];
        let mut shape = Self::with_square_faces(&places);
        let corners = [[1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.], [-1., -1., -1.]];
        for (name, corner) in ["R", "U", "L", "B"].into_iter().zip(corners) {
            shape.add(name, corner, 0.0, 1.0 / 3.0);
        }
        shape
    }

    /// Faces that turn, and nothing on them yet.
    fn with_faces(faces: &[(&str, Point)], cut: f64, share: f64) -> Self {
        let mut shape = Self { stickers: Vec::new(), families: Vec::new() };
        for &(name, axis) in faces {
            shape.add(name, axis, cut, share);
            shape.add(&format!("{name}v"), axis, WHOLE, share);
        }
        shape
    }

    fn megaminx() -> Self {
        let (up, front) = ([0., 1., 0.], unit([0., 1., 2.]));
        let mut faces = vec![("U", up), ("D", [0., -1., 0.])];
        let opposites = [("F", "B"), ("L", "DR"), ("BL", "FR"), ("BR", "FL"), ("R", "DL")];
        for (fifths, (upper, lower)) in (0..).zip(opposites) {
            let axis = turned(front, up, f64::from(fifths) / 5.0);
            faces.extend([(upper, axis), (lower, sum(&[(-1.0, axis)]))]);
        }
        let mut shape = Self::with_faces(&faces, 0.7, 0.2);
        let touch = |a, b| (0.4..0.5).contains(&dot(a, b));
        for (face, &(_, own)) in faces.iter().enumerate() {
            shape.stickers.push((face, own));
            let around = Vec::from_iter(faces.iter().map(|it| it.1).filter(|&it| touch(own, it)));
            for (place, &first) in around.iter().enumerate() {
                shape.stickers.push((face, unit(sum(&[(1.5, own), (1.0, first)]))));
                for &second in around[..place].iter().filter(|&&it| touch(first, it)) {
                    let corner = sum(&[(1.5, own), (1.0, first), (1.0, second)]);
                    shape.stickers.push((face, unit(corner)));
                }
            }
        }
        // All but the face on the left, or on top, turns as the opposite face does.
        for (name, opposite) in [("R", "DR"), ("D", "D")] {
            let axis = faces.iter().find(|it| it.0 == opposite).unwrap().1;
            shape.add(&format!("{name}++"), axis, -0.7, 0.4);
            shape.add(&format!("{name}--"), axis, -0.7, -0.4);
        }
        shape
    }

    /// Its corners lie on the axes, and U, R, F and L go clockwise round the one on the third.
    fn octahedron() -> Self {
        let names = ["U", "R", "F", "L", "D", "BL", "B", "BR"];
        let front = [[1., 1., 1.], [1., -1., 1.], [-1., -1., 1.], [-1., 1., 1.]];
        let signs = front.into_iter().chain(front.map(|it| sum(&[(-1.0, it)])));
        let faces = Vec::from_iter(names.into_iter().zip(signs));
        let mut shape = Self::with_faces(&faces, 1.0 / 3.0 / 3f64.sqrt(), 1.0 / 3.0);
        for (face, (_, signs)) in faces.iter().enumerate() {
            // A corner, an edge and a centre, in ninths.
            for (own, others) in [(7.0, 1.0), (1.0, 4.0), (5.0, 2.0)] {
                for near in 0..3 {
                    let weight = |axis| if axis == near { own } else { others };
                    shape.stickers.push((face, [0, 1, 2].map(|it| signs[it] * weight(it) / 9.0)));
                }
            }
        }
        shape
    }

    /// For each place, the place whose sticker the move brings to it.
    fn sources(&self, name: &str) -> Vec<usize> {
        let bare = name.trim_end_matches('\'');
        let family = self.families.iter().find(|it| it.name == bare.trim_end_matches('2'));
        let &Family { axis, cut, share, .. } = family.unwrap_or_else(|| panic!("no move {name}"));
        let count = if bare.ends_with('2') { 2.0 } else { 1.0 };
        let back = if bare == name { -count * share } else { count * share };
        let source = |(place, &(_, point)): (usize, &(usize, Point))| {
            if dot(point, axis) < cut {
                return place;
            }
            let from = turned(point, axis, back);
            let is_there = |it: &(_, Point)| (0..3).all(|at| (it.1[at] - from[at]).abs() < 1e-6);
            self.stickers.iter().position(is_there).unwrap()
        };
        self.stickers.iter().enumerate().map(source).collect()
    }

    /// The colours after playing `moves` once, twice, and so on.
    pub fn repeating(&self, moves: &str) -> impl Iterator<Item = Vec<usize>> {
        let after =
            |all: &[usize], sources: &[usize]| Vec::from_iter(sources.iter().map(|&it| all[it]));
        let unmoved = Vec::from_iter(0..self.stickers.len());
        let once = moves.split_whitespace().fold(unmoved, |all, it| after(&all, &self.sources(it)));
        let solved = Vec::from_iter(self.stickers.iter().map(|it| it.0));
        std::iter::successors(Some(solved), move |colours| Some(after(colours, &once))).skip(1)
    }

    /// The colour of each sticker. Those of a cube are face by face and row by row.
    pub fn after(&self, moves: &str) -> Vec<usize> {
        self.repeating(moves).next().unwrap()
    }

    pub fn is_solved(&self, colours: &[usize]) -> bool {
        let mut neighbours = self.stickers.windows(2).zip(colours.windows(2));
        neighbours
            .all(|(stickers, colours)| stickers[0].0 != stickers[1].0 || colours[0] == colours[1])
    }
}
