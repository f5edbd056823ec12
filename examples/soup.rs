//! Runs a seeded soup on a torus, and saves the result.

use cellwright::{Edges, Options, Simulation, Size, Soup};

fn main() -> cellwright::Result<()> {
    let options = Options::new().size(Size::new(512, 512)?).edges(Edges::Wrap);
    let mut simulation = Simulation::from_soup(&Soup::with_density(0.37)?.seeded(7), &options)?;
    simulation.advance(100)?;
    println!("{} cells live on the {} engine", simulation.population()?, simulation.engine());
    simulation.save(std::env::temp_dir().join("cellwright-soup.rle"))?;
    Ok(())
}
