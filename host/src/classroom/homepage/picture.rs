//! Scales a homepage's pictures down until they fit the room that the site has for them.

use jpeg_decoder::PixelFormat;
use std::io::Cursor;
use std::ops::Range;

/// No picture is worth looking at in fewer bytes.
const LEAST_BYTES: usize = 4000;
/// A small file can claim any size, so one that claims more than this is not decoded.
const MAX_PIXELS: usize = 52_000_000;
/// Each scan of a JPEG is a pass over all its pixels. A real one has about ten.
const MAX_SCANS: usize = 100;
const MAX_SIDE: usize = 1600;
const QUALITY: u8 = 75;

/// The bytes, or a smaller JPEG of the same picture if there are more than `limit`. Only JPEG and
/// PNG can be scaled.
pub fn fit(bytes: Vec<u8>, limit: usize) -> Option<Vec<u8>> {
    if bytes.len() <= limit {
        return Some(bytes);
    }
    if limit < LEAST_BYTES {
        return None;
    }
    // A photograph seldom takes less than a byte for eight pixels.
    let side = (limit * 10).isqrt().min(MAX_SIDE);
    let picture = if is_jpeg(&bytes) {
        Picture::of_jpeg(&bytes, side)?
    } else {
        Picture::of_png(&bytes)?
    };
    let first = side.min(picture.width.max(picture.height));
    let sides = std::iter::successors(Some(first), |side| Some(side * 4 / 5).filter(|&s| s > 0));
    let mut tries = sides.map_while(|side| picture.to_jpeg(side));
    tries.find(|jpeg| jpeg.len() <= limit)
}

/// The most that one of these pictures may take, so that the small ones stay as they are and the
/// others share what is left of `room`.
pub fn limit(mut sizes: Vec<usize>, mut room: usize) -> usize {
    sizes.sort_unstable();
    for (index, &size) in sizes.iter().enumerate() {
        let share = room / (sizes.len() - index);
        if size > share {
            return share.max(LEAST_BYTES);
        }
        room -= size;
    }
    usize::MAX
}

/// What follows `image/` in the media type, for a file's ending.
pub fn kind(ending: &str) -> Option<&'static str> {
    match ending.to_lowercase().as_str() {
        "jpg" | "jpeg" | "jfif" => Some("jpeg"),
        // As a picture, an SVG runs no script and loads nothing.
        "svg" => Some("svg+xml"),
        ending => ["png", "gif", "webp", "avif", "bmp"]
            .into_iter()
            .find(|&kind| kind == ending),
    }
}

pub fn is_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xd8")
}

struct Picture {
    width: usize,
    height: usize,
    /// Grey or red, green and blue, and then perhaps opacity.
    channels: usize,
    samples: Vec<u8>,
    /// As Exif numbers them: 1 is upright.
    orientation: u8,
}

impl Picture {
    /// It may come smaller than it is, but not under `side`.
    fn of_jpeg(bytes: &[u8], side: usize) -> Option<Self> {
        let mut decoder = jpeg_decoder::Decoder::new(bytes);
        decoder.read_info().ok()?;
        let info = decoder.info()?;
        let scans = memchr::memmem::find_iter(bytes, b"\xff\xda").count();
        if usize::from(info.width) * usize::from(info.height) > MAX_PIXELS
            || scans > MAX_SCANS
            || info.coding_process == jpeg_decoder::CodingProcess::Lossless
        {
            return None;
        }
        let channels = match info.pixel_format {
            PixelFormat::L8 => 1,
            PixelFormat::RGB24 => 3,
            _ => return None,
        };
        let (width, height) = decoder.scale(side as u16, side as u16).ok()?;
        Some(Self {
            width: width.into(),
            height: height.into(),
            channels,
            samples: decoder.decode().ok()?,
            orientation: decoder.exif_data().and_then(orientation).unwrap_or(1),
        })
    }

    fn of_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info().ok()?.size();
        if u64::from(width) * u64::from(height) > MAX_PIXELS as u64 {
            return None;
        }
        let mut reader = decoder.read_info().ok()?;
        let mut samples = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut samples).ok()?;
        let exif = reader.info().exif_metadata.as_deref();
        Some(Self {
            width: frame.width as usize,
            height: frame.height as usize,
            channels: frame.color_type.samples(),
            samples,
            orientation: exif.and_then(orientation).unwrap_or(1),
        })
    }

    /// Upright and on white, with its longer side this long.
    fn to_jpeg(&self, side: usize) -> Option<Vec<u8>> {
        let longer = self.width.max(self.height);
        let [across, down] = [self.width, self.height].map(|own| (own * side / longer).max(1));
        let (turned, mirrored, flipped) = (
            matches!(self.orientation, 5..=8),
            matches!(self.orientation, 2 | 3 | 7 | 8),
            matches!(self.orientation, 3 | 4 | 6 | 7),
        );
        let (width, height) = if turned {
            (down, across)
        } else {
            (across, down)
        };
        let span = |at: usize, of: usize, own: usize, backwards: bool| {
            let at = if backwards { of - 1 - at } else { at };
            at * own / of..(at + 1) * own / of
        };
        let mut colours = Vec::with_capacity(3 * width * height);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (x, y) = if turned { (y, x) } else { (x, y) };
            colours.extend(self.mean(
                span(x, across, self.width, mirrored),
                span(y, down, self.height, flipped),
            )?);
        }
        let mut jpeg = Vec::new();
        let (encoder, rgb) = (
            jpeg_encoder::Encoder::new(&mut jpeg, QUALITY),
            jpeg_encoder::ColorType::Rgb,
        );
        encoder
            .encode(&colours, width as u16, height as u16, rgb)
            .ok()?;
        Some(jpeg)
    }

    fn mean(&self, columns: Range<usize>, rows: Range<usize>) -> Option<[u8; 3]> {
        let (mut sums, count) = ([0; 3], (columns.len() * rows.len()) as u64);
        for row in rows {
            let at = |column| (row * self.width + column) * self.channels;
            let samples = self.samples.get(at(columns.start)..at(columns.end))?;
            for pixel in samples.chunks_exact(self.channels) {
                let (colour, opacity) = match *pixel {
                    [grey] => ([grey; 3], 255),
                    [grey, opacity] => ([grey; 3], opacity),
                    [red, green, blue] => ([red, green, blue], 255),
                    _ => ([pixel[0], pixel[1], pixel[2]], pixel[3]),
                };
                for (sum, level) in sums.iter_mut().zip(colour) {
                    *sum += 255 - u64::from(255 - level) * u64::from(opacity) / 255;
                }
            }
        }
        Some(sums.map(|sum| (sum / count) as u8))
    }
}

/// A phone stores a photograph as its sensor saw it, with a tag that says which way is up.
fn orientation(exif: &[u8]) -> Option<u8> {
    exif.windows(10).find_map(|entry| match *entry {
        [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, way] | [0x12, 0x01, 3, 0, 1, 0, 0, 0, way, 0] => {
            Some(way)
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: (u16, u16) = (400, 200);

    /// Grain, so that it is large, which is dark only in its top left quarter.
    fn grain() -> Vec<u8> {
        let level = |at: u32| {
            let noise = (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 26) as u8;
            if at % 400 < 200 && at / 400 < 100 {
                noise
            } else {
                255 - noise
            }
        };
        (0..400 * 200).map(level).collect()
    }

    fn photograph(orientation: u8) -> Vec<u8> {
        let mut jpeg = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut jpeg, 95);
        let tag = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        encoder
            .add_app_segment(1, &[tag, &[orientation, 0, 0][..]].concat())
            .unwrap();
        encoder
            .encode(&grain(), SIZE.0, SIZE.1, jpeg_encoder::ColorType::Luma)
            .unwrap();
        jpeg
    }

    /// Whether it is wide once it fits, and which corners are dark, row by row.
    fn fitted(bytes: Vec<u8>) -> (bool, [bool; 4]) {
        assert!(bytes.len() > LEAST_BYTES);
        let small = fit(bytes, LEAST_BYTES).unwrap();
        assert!(small.len() <= LEAST_BYTES);
        let Picture {
            width,
            height,
            samples,
            ..
        } = Picture::of_jpeg(&small, MAX_SIDE).unwrap();
        let corners = [0, width - 1, (height - 1) * width, height * width - 1];
        (width > height, corners.map(|at| samples[3 * at] < 128))
    }

    #[test]
    fn a_photograph_is_scaled_and_stays_upright() {
        for (orientation, dark) in (1..).zip([0, 1, 3, 2, 0, 1, 3, 2]) {
            let corners = [0, 1, 2, 3].map(|corner| corner == dark);
            assert_eq!(fitted(photograph(orientation)), (orientation < 5, corners));
        }
    }

    #[test]
    fn what_is_clear_in_a_png_becomes_white() {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIZE.0.into(), SIZE.1.into());
        encoder.set_color(png::ColorType::GrayscaleAlpha);
        let black = Vec::from_iter(grain().into_iter().flat_map(|opacity| [0, opacity]));
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&black)
            .unwrap();
        assert_eq!(fitted(bytes), (true, [false, true, true, true]));
    }

    #[test]
    fn a_picture_that_is_damaged_or_asks_for_too_much_is_left_out() {
        let whole = photograph(1);
        assert_eq!(fit(whole[..whole.len() / 2].into(), LEAST_BYTES), None);
        let scans = [whole.clone(), b"\xff\xda".repeat(MAX_SCANS)].concat();
        assert_eq!(fit(scans, LEAST_BYTES), None);

        // It is whole and blank, so only the limit refuses it.
        let mut bomb = Vec::new();
        let mut encoder = png::Encoder::new(&mut bomb, 8000, 7000);
        encoder.set_depth(png::BitDepth::One);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::NoCompression);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&vec![0; 7_000_000])
            .unwrap();
        assert_eq!(fit(bomb, LEAST_BYTES), None);
    }

    #[test]
    fn small_pictures_leave_their_share_to_large_ones() {
        assert_eq!(limit(vec![900_000, 10_000, 500_000], 110_000), 50_000);
        assert_eq!(limit(vec![100_000, 10_000], 110_000), usize::MAX);
    }
}
