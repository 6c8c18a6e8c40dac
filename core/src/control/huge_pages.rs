//! Huge pages for large tables, whose lookups otherwise wait on address translation too.

/// Asks Linux to back `items` with huge pages, if it is large. Other systems are not asked.
pub(super) fn advise<T>(items: &mut Vec<T>) {
    advise_block(items.as_mut_ptr().cast(), items.capacity() * size_of::<T>());
}

#[allow(unsafe_code, unused_variables)]
fn advise_block(start: *mut u8, bytes: usize) {
    #[cfg(target_os = "linux")]
    if bytes >= 4_000_000 {
        // SAFETY: `sysconf` takes no pointer. The advice covers the pages of a live allocation,
        // and changes neither their contents nor the access to them.
        unsafe {
            // Whole pages keep the allocator's mapping in one piece, so it can still grow in place.
            let lead = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let first_page = start.wrapping_byte_sub(lead);
            libc::madvise(first_page.cast(), lead + bytes, libc::MADV_HUGEPAGE);
        }
    }
}
