//! Scales a homepage's pictures down until they fit the room that the site has for them.

use crate::base::cache::Cache;
use blake3::Hash;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage, imageops};
use std::collections::HashMap;
use std::io::Cursor;

/// No picture is worth looking at in fewer bytes.
const LEAST_BYTES: usize = 4000;
/// A small file can claim any size, so one that claims more than this is not decoded.
const MAX_PIXELS: u64 = 52_000_000;
/// The same for all the different pictures of one page: twenty photographs from a phone.
const MAX_PAGE_PIXELS: u64 = 250_000_000;
/// Each scan of a JPEG is a pass over all its pixels. A real one has about ten.
const MAX_SCANS: usize = 100;
/// Of the *master*: the copy from which every smaller one is made.
const MAX_SIDE: u32 = 1600;
const MASTER_QUALITY: u8 = 90;
const QUALITY: u8 = 75;

/// Fits the pictures of one page.
pub struct Scaler<'a> {
    cache: Option<&'a Cache>,
    pixels_left: u64,
    /// What became of each picture that was too large, by its hash.
    scaled: HashMap<Hash, Option<Vec<u8>>>,
}

impl<'a> Scaler<'a> {
    pub fn new(cache: Option<&'a Cache>) -> Self {
        Self {
            cache,
            pixels_left: MAX_PAGE_PIXELS,
            scaled: HashMap::new(),
        }
    }

    /// The bytes, or a smaller JPEG of the same picture if there are more than `limit`. Only JPEG and
    /// PNG can be scaled.
    pub fn fit(&mut self, bytes: Vec<u8>, limit: usize) -> Option<Vec<u8>> {
        if bytes.len() <= limit {
            return Some(bytes);
        }
        if limit < LEAST_BYTES {
            return None;
        }
        let hash = blake3::hash(&bytes);
        if !self.scaled.contains_key(&hash) {
            let scaled = self.scale(&bytes, hash, limit);
            self.scaled.insert(hash, scaled);
        }
        let scaled = self.scaled[&hash].as_ref();
        scaled.filter(|jpeg| jpeg.len() <= limit).cloned()
    }

    fn scale(&mut self, bytes: &[u8], hash: Hash, limit: usize) -> Option<Vec<u8>> {
        // Counted even if the cache has it, so that a page looks the same with and without one.
        let (width, height) = decoder(bytes)?.dimensions();
        let pixels = u64::from(width) * u64::from(height);
        let scans = memchr::memmem::find_iter(bytes, b"\xff\xda").count();
        if pixels > MAX_PIXELS || (is_jpeg(bytes) && scans > MAX_SCANS) {
            return None;
        }
        self.pixels_left = self.pixels_left.checked_sub(pixels)?;
        // In steps, so that one more page in the class seldom changes it.
        let step = limit.next_power_of_two() / 32;
        let limit = limit - limit % step;
        let master = || self.kept(hash, &format!("side {MAX_SIDE}"), || master(bytes));
        self.kept(hash, &format!("bytes {limit}"), || {
            shrink(&master()?, limit)
        })
    }

    fn kept(
        &self,
        picture: Hash,
        size: &str,
        make: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        match self.cache {
            Some(cache) => cache.picture(
                blake3::keyed_hash(picture.as_bytes(), size.as_bytes()),
                make,
            ),
            None => make(),
        }
    }
}

fn decoder(bytes: &[u8]) -> Option<impl ImageDecoder> {
    let reader = ImageReader::new(Cursor::new(bytes));
    reader.with_guessed_format().ok()?.into_decoder().ok()
}

/// Upright and on white.
fn master(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut decoder = decoder(bytes)?;
    // A phone stores a photograph as its sensor saw it, with a tag that says which way is up.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = within(&DynamicImage::from_decoder(decoder).ok()?, MAX_SIDE);
    picture.apply_orientation(orientation);
    if picture.has_alpha() {
        let mut white = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([255; 4]));
        imageops::overlay(&mut white, &picture.into_rgba8(), 0, 0);
        picture = white.into();
    }
    to_jpeg(picture, MASTER_QUALITY)
}

fn shrink(master: &[u8], limit: usize) -> Option<Vec<u8>> {
    let picture = image::load_from_memory(master).ok()?;
    // A photograph seldom takes less than a byte for eight pixels.
    let likely = u32::try_from((limit * 10).isqrt()).unwrap_or(MAX_SIDE);
    let first = likely.min(picture.width().max(picture.height()));
    let sides = std::iter::successors(Some(first), |side| Some(side * 4 / 5).filter(|&s| s > 0));
    let mut tries = sides.map_while(|side| to_jpeg(within(&picture, side), QUALITY));
    tries.find(|jpeg| jpeg.len() <= limit)
}

/// With neither side longer than `side`, and never enlarged.
fn within(picture: &DynamicImage, side: u32) -> DynamicImage {
    picture.thumbnail(side.min(picture.width()), side.min(picture.height()))
}

fn to_jpeg(picture: DynamicImage, quality: u8) -> Option<Vec<u8>> {
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, quality);
    encoder.encode_image(&picture.into_rgb8()).ok()?;
    Some(jpeg)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::scratch::Scratch;
    use image::codecs::png::PngEncoder;
    use image::{ExtendedColorType, ImageEncoder};

    const SIZE: (u32, u32) = (400, 200);

    fn fit(bytes: Vec<u8>, limit: usize) -> Option<Vec<u8>> {
        Scaler::new(None).fit(bytes, limit)
    }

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
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 95);
        let tag = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let exif = [tag, &[orientation, 0, 0][..]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder
            .write_image(&grain(), SIZE.0, SIZE.1, ExtendedColorType::L8)
            .unwrap();
        jpeg
    }

    /// Whether it is wide once it fits, and which corners are dark, row by row.
    fn fitted(bytes: Vec<u8>) -> (bool, [bool; 4]) {
        assert!(bytes.len() > LEAST_BYTES);
        let small = fit(bytes, LEAST_BYTES).unwrap();
        assert!(small.len() <= LEAST_BYTES);
        let picture = image::load_from_memory(&small).unwrap().into_luma8();
        let (right, bottom) = (picture.width() - 1, picture.height() - 1);
        let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
        (right > bottom, corners.map(|at| picture[at][0] < 128))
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
        let black = Vec::from_iter(grain().into_iter().flat_map(|opacity| [0, opacity]));
        PngEncoder::new(&mut bytes)
            .write_image(&black, SIZE.0, SIZE.1, ExtendedColorType::La8)
            .unwrap();
        assert_eq!(fitted(bytes), (true, [false, true, true, true]));
    }

    #[test]
    fn a_picture_that_is_damaged_or_asks_for_too_much_is_left_out() {
        let mut whole = Vec::new();
        PngEncoder::new(&mut whole)
            .write_image(&grain(), SIZE.0, SIZE.1, ExtendedColorType::L8)
            .unwrap();
        assert_eq!(fit(whole[..whole.len() / 2].into(), LEAST_BYTES), None);
        let scans = [photograph(1), b"\xff\xda".repeat(MAX_SCANS)].concat();
        assert_eq!(fit(scans, LEAST_BYTES), None);

        // Its header is changed to claim 8,000 by 7,000 pixels. What is missing would be filled in.
        let mut bomb = photograph(1);
        let at = memchr::memmem::find(&bomb, b"\xff\xc0").unwrap() + 5;
        bomb[at..at + 4].copy_from_slice([7000, 8000].map(u16::to_be_bytes).as_flattened());
        assert_eq!(decoder(&bomb).unwrap().dimensions(), (8000, 7000));
        let mut scaler = Scaler::new(None);
        assert_eq!(scaler.fit(bomb, LEAST_BYTES), None);
        assert_eq!(scaler.pixels_left, MAX_PAGE_PIXELS);
    }

    #[test]
    fn half_a_photograph_is_shown_as_far_as_it_goes_as_in_a_browser() {
        let whole = photograph(1);
        let (_, corners) = fitted(whole[..whole.len() / 2].into());
        assert_eq!(corners[..2], [true, false]);
    }

    #[test]
    fn a_page_has_only_so_many_pixels_decoded_and_a_repeated_picture_counts_once() {
        let mut scaler = Scaler {
            pixels_left: 2 * u64::from(SIZE.0 * SIZE.1),
            ..Scaler::new(None)
        };
        let shown =
            [1, 1, 1, 2, 3, 1].map(|way| scaler.fit(photograph(way), LEAST_BYTES).is_some());
        assert_eq!(shown, [true, true, true, true, false, true]);
    }

    #[test]
    fn a_picture_is_decoded_once_whatever_room_later_runs_have() {
        let folder = Scratch::new().unwrap();
        let cache = Cache::open(Some(folder.path())).unwrap();
        let (first, other) = (photograph(1), photograph(3));
        let scale = |bytes: &[u8], limit| {
            Scaler::new(Some(&cache)).scale(bytes, blake3::hash(&first), limit)
        };
        assert_eq!(scale(&first, 5000), fit(first.clone(), 5000));
        // Under the first one's hash, the other shows only if it is decoded.
        assert_ne!(fit(other.clone(), 9000), fit(first.clone(), 9000));
        for limit in [5000, 9000] {
            assert_eq!(scale(&other, limit), fit(first.clone(), limit));
        }
        for file in std::fs::read_dir(folder.path()).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|ending| ending == "jpg") {
                std::fs::write(path, &other).unwrap();
            }
        }
        assert_eq!(scale(&first, 5000), fit(first.clone(), 5000));
    }

    #[test]
    fn small_pictures_leave_their_share_to_large_ones() {
        assert_eq!(limit(vec![900_000, 10_000, 500_000], 110_000), 50_000);
        assert_eq!(limit(vec![100_000, 10_000], 110_000), usize::MAX);
    }
}
