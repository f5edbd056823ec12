//! The built-in patterns of Life, from still lifes to those that grow for ever.

pub struct Famous {
    /// The short name that is listed and typed.
    pub key: &'static str,
    pub name: &'static str,
    /// It is `None` if nobody is on record.
    pub discoverer: Option<&'static str>,
    pub behaviour: &'static str,
    pub rle: &'static str,
}

pub const IN_LIFE: &[Famous] = &[
    Famous {
        key: "beehive",
        name: "Beehive",
        discoverer: Some("John Conway"),
        behaviour: "A still life of six cells.",
        rle: "b2o$o2bo$b2o!",
    },
    Famous {
        key: "eater",
        name: "Eater 1",
        discoverer: Some("Bill Gosper"),
        behaviour: "A still life that can swallow a glider and repair itself.",
        rle: "2o$obo$2bo$2b2o!",
    },
    Famous {
        key: "snark",
        name: "Snark",
        discoverer: Some("Mike Playle"),
        behaviour: "A still life that turns a glider by 90 degrees, here with one on its way.",
        rle: "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$\
              2o$bo7b2o$bobo5b2o$2b2o7$12b2o$3b2o7bo$2bobo8b3o$4bo10bo!",
    },
    Famous {
        key: "blinker",
        name: "Blinker",
        discoverer: Some("John Conway"),
        behaviour: "The smallest oscillator, of period 2.",
        rle: "3o!",
    },
    Famous {
        key: "toad",
        name: "Toad",
        discoverer: Some("Simon Norton"),
        behaviour: "An oscillator of period 2.",
        rle: "b3o$3o!",
    },
    Famous {
        key: "beacon",
        name: "Beacon",
        discoverer: Some("John Conway"),
        behaviour: "An oscillator of period 2, made of two blocks.",
        rle: "2o$o$3bo$2b2o!",
    },
    Famous {
        key: "pulsar",
        name: "Pulsar",
        discoverer: Some("John Conway"),
        behaviour: "An oscillator of period 3.",
        rle: "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$\
              o4bobo4bo2$2b3o3b3o!",
    },
    Famous {
        key: "figure-eight",
        name: "Figure eight",
        discoverer: Some("Simon Norton"),
        behaviour: "An oscillator of period 8.",
        rle: "2o$2obo$4bo$bo$2bob2o$4b2o!",
    },
    Famous {
        key: "koks-galaxy",
        name: "Kok's galaxy",
        discoverer: Some("Jan Kok"),
        behaviour: "An oscillator of period 8.",
        rle: "2bo2bobo$2obob3o$bo6bo$2o5bo2$bo5b2o$o6bo$b3obob2o$bobo2bo!",
    },
    Famous {
        key: "pentadecathlon",
        name: "Pentadecathlon",
        discoverer: Some("John Conway"),
        behaviour: "An oscillator of period 15.",
        rle: "2bo4bo$2ob4ob2o$2bo4bo!",
    },
    Famous {
        key: "queen-bee-shuttle",
        name: "Queen bee shuttle",
        discoverer: Some("Bill Gosper"),
        behaviour: "An oscillator of period 30.",
        rle: "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    },
    Famous {
        key: "glider",
        name: "Glider",
        discoverer: Some("Richard K. Guy"),
        behaviour: "The smallest spaceship: diagonal, at c/4.",
        rle: "bo$2bo$3o!",
    },
    Famous {
        key: "lwss",
        name: "Lightweight spaceship",
        discoverer: Some("John Conway"),
        behaviour: "The lightweight spaceship, at c/2.",
        rle: "bo2bo$o$o3bo$4o!",
    },
    Famous {
        key: "mwss",
        name: "Middleweight spaceship",
        discoverer: Some("John Conway"),
        behaviour: "The middleweight spaceship, at c/2.",
        rle: "3bo$bo3bo$o$o4bo$5o!",
    },
    Famous {
        key: "hwss",
        name: "Heavyweight spaceship",
        discoverer: Some("John Conway"),
        behaviour: "The heavyweight spaceship, at c/2.",
        rle: "3b2o$bo4bo$o$o5bo$6o!",
    },
    Famous {
        key: "weekender",
        name: "Weekender",
        discoverer: Some("David Eppstein"),
        behaviour: "A spaceship at 2c/7.",
        rle: "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!",
    },
    Famous {
        key: "loafer",
        name: "Loafer",
        discoverer: Some("Josh Ball"),
        behaviour: "A spaceship at c/7.",
        rle: "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    },
    Famous {
        key: "copperhead",
        name: "Copperhead",
        discoverer: Some("zdr"),
        behaviour: "A spaceship at c/10.",
        rle: "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    },
    Famous {
        key: "gosper-gun",
        name: "Gosper glider gun",
        discoverer: Some("Bill Gosper"),
        behaviour: "Fires a glider every 30 generations.",
        rle: "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
              10bo5bo7bo$11bo3bo$12b2o!",
    },
    Famous {
        key: "simkin-gun",
        name: "Simkin glider gun",
        discoverer: Some("Michael Simkin"),
        behaviour: "Fires a glider every 120 generations.",
        rle: "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$\
              20bo$21b3o$23bo!",
    },
    Famous {
        key: "herschel",
        name: "Herschel",
        discoverer: Some("John Conway"),
        behaviour: "Seven cells that settle after 128 generations, and the usual signal of stable circuits.",
        rle: "o$3o$obo$2bo!",
    },
    Famous {
        key: "b-heptomino",
        name: "B-heptomino",
        discoverer: Some("John Conway"),
        behaviour: "Seven cells that settle after 148 generations.",
        rle: "ob2o$3o$bo!",
    },
    Famous {
        key: "pi-heptomino",
        name: "Pi-heptomino",
        discoverer: Some("John Conway"),
        behaviour: "Seven cells that settle after 173 generations.",
        rle: "3o$obo$obo!",
    },
    Famous {
        key: "diehard",
        name: "Diehard",
        discoverer: None,
        behaviour: "Seven cells that vanish after 130 generations.",
        rle: "6bo$2o$bo3b3o!",
    },
    Famous {
        key: "r-pentomino",
        name: "R-pentomino",
        discoverer: Some("John Conway"),
        behaviour: "Five cells that settle after 1,103 generations.",
        rle: "b2o$2o$bo!",
    },
    Famous {
        key: "switch-engine",
        name: "Switch engine",
        discoverer: Some("Charles Corderman"),
        behaviour: "Eight cells that settle after 3,911 generations.",
        rle: "bobo$o$bo2bo$3b3o!",
    },
    Famous {
        key: "acorn",
        name: "Acorn",
        discoverer: Some("Charles Corderman"),
        behaviour: "Seven cells that settle after 5,206 generations.",
        rle: "bo$3bo$2o2b3o!",
    },
    Famous {
        key: "puffer",
        name: "Puffer 1",
        discoverer: Some("Bill Gosper"),
        behaviour: "Moves at c/2, and leaves the same debris every 128 generations.",
        rle: "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$\
              3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!",
    },
    Famous {
        key: "rake",
        name: "Space rake",
        discoverer: None,
        behaviour: "Moves at c/2, and fires a glider every 20 generations.",
        rle: "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bob2$8bo$7b2o8b2o$6bo9bo2bo$\
              7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4b4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
    },
    Famous {
        key: "breeder",
        name: "Riley's breeder",
        discoverer: Some("Mitchell Riley"),
        behaviour: "Leaves a row of puffers, and so grows with the square of time.",
        rle: "133bo$134bo$130bo3bo$131b4o3$130bo$131bo$132bo$132bo$131b2o4$133bo$134bo$\
              130bo3bo$131b4o9$96bo$97bo$93bo3bo$94b4o8$3bo$4bo$o3bo$b4o!",
    },
    Famous {
        key: "max",
        name: "Max",
        discoverer: Some("Tim Coe"),
        behaviour: "Fills the plane with stripes.",
        rle: "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$\
              12bo4bobo3b2o$4o5bobo4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$\
              7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$\
              o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$\
              b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$\
              5bobo2bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!",
    },
];
