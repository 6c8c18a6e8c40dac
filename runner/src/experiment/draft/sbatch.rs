//! The few options of `sbatch` that statewalk must know of, in each way that `sbatch` takes them.

/// An option that has a value.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub(super) long: &'static str,
    /// The shortest start of `long` that means no other option.
    abbreviation: &'static str,
    letter: Option<&'static str>,
}

const fn name(
    long: &'static str,
    abbreviation: &'static str,
    letter: Option<&'static str>,
) -> Name {
    Name { long, abbreviation, letter }
}

pub(super) const ARRAY: Name = name("--array", "--ar", Some("-a"));
pub(super) const CLUSTERS: Name = name("--clusters", "--cluster", Some("-M"));
pub(super) const CPUS: Name = name("--cpus-per-task", "--cpus-per-t", Some("-c"));
pub(super) const MEMORY: Name = name("--mem", "--mem", None);
pub(super) const MEMORY_PER_CPU: Name = name("--mem-per-cpu", "--mem-per-c", None);
pub(super) const MEMORY_PER_GPU: Name = name("--mem-per-gpu", "--mem-per-g", None);
pub(super) const PARTITION: Name = name("--partition", "--part", Some("-p"));
pub(super) const TIME: Name = name("--time", "--time", Some("-t"));
pub(super) const WRAP: Name = name("--wrap", "--wr", None);

impl Name {
    /// The place among `arguments` where the option is last given, and its value there.
    pub(super) fn find(self, arguments: &[String]) -> Option<(usize, &str)> {
        let given_at = |place: usize| {
            let argument = arguments[place].as_str();
            let (start, joined) = argument.split_once('=').unzip();
            let start = start.unwrap_or(argument);
            let joined = if start.starts_with(self.abbreviation) && self.long.starts_with(start) {
                joined
            } else {
                Some(argument.strip_prefix(self.letter?)?).filter(|rest| !rest.is_empty())
            };
            Some((place, joined.or(arguments.get(place + 1).map(String::as_str)).unwrap_or("")))
        };
        (0..arguments.len()).rev().find_map(given_at)
    }
}

/// The seconds in one of Slurm's forms of a time: M, M:S, H:M:S, D-H, D-H:M and D-H:M:S.
pub(super) fn seconds(text: &str) -> Option<u64> {
    let (days, clock) = text.split_once('-').map_or((None, text), |(d, rest)| (Some(d), rest));
    let fields: Vec<&str> = days.into_iter().chain(clock.split(':')).collect();
    let units: &[u64] = match (days, fields.len()) {
        (None, 1 | 2) => &[60, 1],
        (None, 3) => &[3600, 60, 1],
        (Some(_), 2..=4) => &[86_400, 3600, 60, 1],
        _ => return None,
    };
    let seconds =
        |(field, unit): (&&str, &u64)| Some(u64::from(field.trim().parse::<u32>().ok()?) * unit);
    fields.iter().zip(units).map(seconds).sum()
}

/// The bytes in one of Slurm's forms of a size, in which 4096, 4G and 4GB are the same.
pub(super) fn bytes(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit {
        "k" | "kb" | "kib" => 10,
        "" | "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return None,
    };
    number.parse::<u64>().ok()?.checked_mul(1 << power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_in_each_spelling() {
        let value = |name: Name, line: &str| {
            let arguments = Vec::from_iter(line.split(' ').map(str::to_owned));
            name.find(&arguments).map(|(_, value)| value.to_owned())
        };
        for line in ["-c4", "-c 4", "--cpus-per-task=4", "--cpus-per-t 4", "-c1 --hold -c4"] {
            assert_eq!(value(CPUS, line).as_deref(), Some("4"), "{line}");
        }
        assert_eq!(value(MEMORY, "--mem-per-cpu=1G --mem-bind=local"), None);
        assert_eq!(value(TIME, "--time-min=5 --tmp=1G"), None);
        assert_eq!(value(CLUSTERS, "--cluster-constraint=x --comment=-M"), None);
    }

    #[test]
    fn times_and_sizes_mean_what_they_do_to_slurm() {
        let times = ["30", "1:30", "01:00:05", "2-3", "1-0:1", "1-00:00:01"];
        assert_eq!(times.map(seconds), [1800, 90, 3605, 183_600, 86_460, 86_401].map(Some));
        assert_eq!(["", "1:2:3:4", "soon", "-5"].map(seconds), [None; 4]);
        assert_eq!(["4G", "4096", "4096m", "4GB"].map(bytes), [Some(4 << 30); 4]);
        assert_eq!(["", "1.5G", "much"].map(bytes), [None; 3]);
    }
}
