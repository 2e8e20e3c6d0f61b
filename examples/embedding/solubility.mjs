// Solubility from `joint` with RDKit.js and onnxruntime-web.
// node solubility.mjs MODEL_FOLDER SOLUTE_SMILES SOLVENT_SMILES KELVIN [MELTING_POINT_C]
import initRDKit from "@rdkit/rdkit";
import { InferenceSession, Tensor } from "onnxruntime-web";

const rdkit = await initRDKit();

function tensors(smiles) {
  const mol = rdkit.get_mol(smiles);
  const { defaults, molecules: [molecule] } = JSON.parse(mol.get_json());
  mol.delete();
  const { aromaticBonds = [], atomRings = [[]] } = molecule.extensions.find((e) => e.name === "rdkitRepresentation");
  const size = molecule.atoms.length;
  const atoms = molecule.atoms.map((atom) => ({ ...defaults.atom, ...atom })).flatMap((a) => [a.z, a.impHs, a.chg]);
  const bonds = new Int32Array(size * size);
  molecule.bonds.forEach(({ atoms: [i, j], bo = defaults.bond.bo }, index) => {
    bonds[i * size + j] = bonds[j * size + i] = aromaticBonds.includes(index) ? 4 : bo;
  });
  const rings = atomRings.flatMap((ring) => molecule.atoms.map((_, atom) => Number(ring.includes(atom))));
  return {
    atoms: new Tensor("int32", atoms, [1, size, 3]),
    bonds: new Tensor("int32", bonds, [1, size, size]),
    rings: new Tensor("int32", rings, [1, atomRings.length, size]),
  };
}

// Gives the prediction, then the low and high ends of its 90% interval. In a browser, `folder` is a URL.
export async function logS(folder, solute, solvent, kelvin, mpC = NaN) {
  const run = async (graph, inputs) => {
    const session = await InferenceSession.create(`${folder}/${graph}.onnx`);
    return session.run(inputs).finally(() => session.release());
  };
  const { estimate } = await run("log_s", {
    solute: (await run("solute", tensors(solute))).vector,
    solvent: (await run("solvent", tensors(solvent))).vector,
    temperature_k: new Tensor("float32", [Number(kelvin)]),
    mp_c: new Tensor("float32", [Number(mpC)]),
  });
  return Array.from(estimate.data);
}

if (globalThis.process?.argv.length > 2) console.log(JSON.stringify(await logS(...process.argv.slice(2))));
