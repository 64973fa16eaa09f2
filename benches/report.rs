//! Writing every output, beside a plain write of as many bytes.
//!
//! Set `MARKERS` for another size than 200,000.

use std::fs::{self, File};
use std::io::Write;

use bayes_gwas::report::Report;
use bayes_gwas::simulate::Screen;
use bayes_gwas::{Analysis, Prior, SamplerSettings};
use criterion::{Criterion, SamplingMode, Throughput};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let markers: usize = std::env::var("MARKERS").map_or(Ok(200_000), |size| size.parse())?;
    let genes = markers.div_ceil(14).min(30_000);
    let study = Screen { markers, genes, ..Screen::default() }.simulate(1)?.study;
    let sampler = SamplerSettings::default().with_warmup(10).with_draws(32);
    let findings =
        Analysis::default().with_prior(Prior::Joint).with_sampler(sampler).run(&study)?;
    let (report, folder) = (Report::new(&study, &findings), tempfile::tempdir()?);
    report.write(&folder)?;
    let files = Report::FILES.map(|name| fs::read(folder.path().join(name)));
    let bytes = files.into_iter().collect::<Result<Vec<_>, _>>()?.concat();

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group(format!("report/{markers}"));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(markers as u64));
    group.bench_function("all outputs", |bencher| bencher.iter(|| report.write(&folder).unwrap()));
    group.bench_function("plain write", |bencher| {
        bencher.iter(|| {
            let mut file = File::create(folder.path().join("plain")).unwrap();
            file.write_all(&bytes).and_then(|()| file.sync_data()).unwrap();
        });
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
