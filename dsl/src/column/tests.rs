use super::*;
use crate::Rng;

/// What a renderer keeps: some rows, and the stamp that they are of.
#[derive(Default)]
struct Mirror {
    words: Vec<u32>,
    stamp: Option<u64>,
}

impl Mirror {
    /// Brings it up to date, and counts the rows that were copied.
    fn follow(&mut self, column: &AnyColumn) -> usize {
        let (all, words) = (0..column.rows(), column.words());
        let known = self.stamp.replace(column.stamp()).and_then(|it| column.changes_since(it));
        self.words.resize(words.len(), u32::MAX);
        let runs = known.unwrap_or_else(|| Vec::from_iter([all]));
        runs.iter().for_each(|run| self.words[run.clone()].copy_from_slice(&words[run.clone()]));
        runs.iter().map(|run| run.len()).sum()
    }
}

#[test]
fn a_few_writes_to_a_shared_column_cost_a_few_rows_in_the_same_two_buffers() {
    let (mut column, mut mirror) = (Column::from(vec![0_u32; 10_000]), Mirror::default());
    let (mut shown, mut buffers) = (column.erased(), std::collections::BTreeSet::new());
    assert_eq!(mirror.follow(&shown), 10_000);
    for frame in 1..50 {
        column[frame * 7] = frame as u32;
        column.rows_mut(9000..9003).fill(frame as u32);
        assert_eq!(shown.words()[9000], frame as u32 - 1);
        shown = column.erased();
        assert_eq!(mirror.follow(&shown), 4);
        buffers.insert(column.as_ptr());
    }
    assert_eq!((mirror.follow(&shown), buffers.len()), (0, 2));
}

#[test]
fn any_writes_leave_earlier_clones_as_they_were_and_bring_any_mirror_up_to_date() {
    let mut rng = Rng::new(1);
    let mut columns = vec![(Column::from(vec![0_u32; 200]), vec![0; 200])];
    let (mut held, mut mirrors) =
        (Vec::<(AnyColumn, Vec<u32>)>::new(), [(); 3].map(|()| Mirror::default()));
    for step in 0..30_000 {
        let mut below = |end: usize| rng.below(end);
        let which = below(columns.len());
        let (column, model) = &mut columns[which];
        let (at, count) = (below(model.len() + 1), below(300));
        match below(40) {
            0..=14 if at < model.len() => (column[at], model[at]) = (step, step),
            15..=17 => {
                let run = at..model.len().min(at + count / 20);
                column.rows_mut(run.clone()).fill(step);
                model[run].fill(step);
            }
            18..=21 => (column.push(step), model.push(step)).0,
            22..=24 if at < model.len() => {
                assert_eq!(column.swap_remove(at), model.swap_remove(at))
            }
            25 if count < 30 => (column.truncate(at), model.truncate(at)).0,
            26 if count < 50 => {
                *model = (step..).take(150 + count).collect();
                column.replace(model.iter().copied());
            }
            27 if count < 9 => {
                let twin = (column.clone(), model.clone());
                columns.insert(0, twin);
                columns.truncate(2);
            }
            28..=31 => held.push((column.erased(), model.clone())),
            32..=36 if !held.is_empty() => {
                let (rows, then) = held.remove(below(held.len()));
                assert_eq!(rows.words(), then);
            }
            _ => {
                let mirror = &mut mirrors[below(3) * below(2)];
                mirror.follow(&column.erased());
                assert_eq!((&mirror.words, &column[..]), (&*model, &model[..]));
            }
        }
    }
}

#[test]
fn a_span_follows_writes_and_shows_a_nan() {
    let mut column = Column::from([1.0, -2.0, 5.0]);
    assert_eq!(column.span(), Some([-2.0, 5.0]));
    column[1] = f32::NAN;
    assert!(column.span().unwrap().iter().all(|it| it.is_nan()));
    assert_eq!(Column::<f32>::default().span(), None);
}
