//! Makes zips such as course systems and students do.

use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub type Files = Vec<(String, Vec<u8>)>;

pub fn file(name: impl Into<String>, contents: impl AsRef<[u8]>) -> (String, Vec<u8>) {
    (name.into(), contents.as_ref().to_vec())
}

pub fn zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        // Compressing libraries is slow in a debug build.
        let method = if contents.len() < 100_000 {
            CompressionMethod::Deflated
        } else {
            CompressionMethod::Stored
        };
        let options = SimpleFileOptions::default().compression_method(method);
        writer.start_file(name, options).unwrap();
        writer.write_all(&contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn tar_gz(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut builder = tar::Builder::new(packed);
    for (name, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        builder
            .append_data(&mut header, name, &contents[..])
            .unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

pub fn seven_zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut writer = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, contents) in files {
        let entry = sevenz_rust2::ArchiveEntry::new_file(&name);
        writer
            .push_archive_entry(entry, Some(&contents[..]))
            .unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Every file below `folder`, by its path from there, in order.
pub fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            let inner = files_in(&entry.path()).into_iter();
            files.extend(inner.map(|(below, contents)| (format!("{name}/{below}"), contents)));
        } else {
            files.push((name, std::fs::read(entry.path()).unwrap()));
        }
    }
    files.sort();
    files
}
