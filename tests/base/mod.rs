//! Files of the host's own.

mod temporary_files;
