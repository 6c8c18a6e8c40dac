//! Random files of every puzzle read back as their instances, or give an error.

mod file;
mod garbled;
mod grids;
mod others;
mod written;
