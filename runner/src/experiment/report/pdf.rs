//! Plots as PDF, for LaTeX.

use svg2pdf::usvg::{Options, Tree};

/// It brings its own font, so that a figure is the same on every machine, and on one without fonts.
pub(super) struct Converter(Options<'static>);

impl Converter {
    pub(super) fn new() -> Self {
        let mut options = Options::default();
        let fonts = options.fontdb_mut();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_font_data(dejavu::sans::bold().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        Self(options)
    }

    pub(super) fn convert(&self, svg: &str) -> Result<Vec<u8>, String> {
        let tree = Tree::from_str(svg, &self.0).map_err(|error| error.to_string())?;
        svg2pdf::to_pdf(&tree, Default::default(), Default::default()).map_err(|it| it.to_string())
    }
}
