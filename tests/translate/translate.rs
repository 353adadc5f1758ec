//! Reads what tests/web/list_shaders.c prints, and translates each shader as wgpu does for Direct3D 12 and Metal.

use naga::back::{hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::collections::BTreeSet;
use std::error::Error;
use std::process::ExitCode;

fn translate(source: &str) -> Result<(), Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(source)?;
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32; // for pack2x16float
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
    let (module, info) = pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;

    let options = hlsl::Options { fake_missing_bindings: true, ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    for entry in written.entry_point_names {
        entry?;
    }

    let options = msl::Options { lang_version: (2, 3), fake_missing_bindings: true, ..Default::default() };
    for entry in msl::write_string(&module, &info, &options, &Default::default())?.1.entry_point_names {
        entry?;
    }
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let listed = std::io::read_to_string(std::io::stdin())?;
    let shaders: BTreeSet<_> = listed.split('\x0c').filter_map(|record| record.split_once('\n')).collect();
    let mut failures = 0;
    for (modules, source) in &shaders {
        if let Err(error) = translate(source) {
            println!("{}: {error:?}", modules.split('\t').next().unwrap_or_default());
            failures += 1;
        }
    }
    println!("{} of {} shaders translate", shaders.len() - failures, shaders.len());
    Ok(if failures == 0 && !shaders.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
