//! The limits on work with a group, inside a search or before one.

pub(crate) trait Allowance {
    /// Why the work must end.
    type End;

    /// Counts `work`, in stickers moved.
    fn spend(&mut self, work: usize) -> Result<(), Self::End>;

    /// Claims memory.
    fn keep(&mut self, bytes: usize) -> Result<(), Self::End>;
}

/// For work that comes before a search has its clock and its memory.
pub(super) struct Fixed {
    pub(super) work: u64,
    pub(super) bytes: usize,
}

#[derive(PartialEq)]
pub(super) struct Spent;

impl Allowance for Fixed {
    type End = Spent;

    fn spend(&mut self, work: usize) -> Result<(), Spent> {
        self.work = self.work.checked_sub(work as u64).ok_or(Spent)?;
        Ok(())
    }

    fn keep(&mut self, bytes: usize) -> Result<(), Spent> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Spent)?;
        Ok(())
    }
}
