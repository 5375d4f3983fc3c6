//! A whole 2D game. The pointer or the arrows move the bat, Space serves and P pauses.

use sonorama::prelude::*;

const FIELD: Vec2 = vec2(800.0, 600.0);
const BRICK: Vec2 = vec2(72.0, 24.0);
const BAT: Vec2 = vec2(110.0, 14.0);
const BAT_Y: f32 = 560.0;
const BALL: f32 = 8.0;
/// The ball turns back at this height, under the score.
const TOP: f32 = 48.0;
const INK: Color = Color::hex(0x0d1020);

/// What the game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The first start.
    Title,
    /// The ball is on the bat.
    Serving,
    /// The ball is in play.
    Playing,
    /// There is no life or no brick left.
    Over,
}

/// The state.
pub struct Game {
    /// What it is waiting for.
    pub phase: Phase,
    /// Ten for a brick of the bottom row, and ten more for each row above.
    pub score: u32,
    /// The balls that are left.
    pub lives: u32,
    /// The middle of the ball.
    pub ball: Vec2,
    velocity: Vec2,
    bat: f32,
    /// By column and row.
    bricks: Vec<(u32, u32)>,
    paused: bool,
    /// Where each recent knock was, and its note.
    knocks: Cues<(Vec2, f32)>,
}

/// What can happen.
pub enum Msg {
    /// Time has passed.
    Frame(Frame),
    /// The pointer has moved here.
    Aim(Vec2),
    /// Start, serve, or play again.
    Go,
    /// Pause, or go on.
    Pause,
}

fn brick_at((column, row): (u32, u32)) -> Vec2 {
    vec2(58.0 + 76.0 * column as f32, 100.0 + 28.0 * row as f32)
}

impl Game {
    fn new(phase: Phase) -> Game {
        let bricks = (0..60).map(|n| (n % 10, n / 10)).collect();
        let (ball, velocity, knocks) = (vec2(400.0, 540.0), Vec2::ZERO, Cues::new("knock", 1.0));
        Game {
            phase,
            score: 0,
            lives: 3,
            ball,
            velocity,
            bat: 400.0,
            bricks,
            paused: false,
            knocks,
        }
    }

    fn fly(&mut self, now: Time, dt: f32) {
        self.ball += self.velocity * dt;
        let (ball, speed) = (self.ball, self.velocity.length());
        let gap = |at: Vec2, size: Vec2| (ball - at).abs() - size / 2.0 - BALL;
        let held = ball.clamp(vec2(BALL, TOP + BALL), vec2(FIELD.x - BALL, f32::MAX));
        if let Some(n) =
            self.bricks.iter().position(|it| gap(brick_at(*it), BRICK).max_element() < 0.0)
        {
            let brick @ (_, row) = self.bricks.remove(n);
            let axis = gap(brick_at(brick), BRICK).max_position();
            self.velocity[axis] = self.velocity[axis].copysign((ball - brick_at(brick))[axis]);
            self.velocity *= 1.008;
            self.score += 60 - 10 * row;
            self.knocks.push(now, (ball, [84.0, 81.0, 79.0, 76.0, 74.0, 72.0][row as usize]));
        } else if self.velocity.y > 0.0 && gap(vec2(self.bat, BAT_Y), BAT).max_element() < 0.0 {
            // The further from the bat's middle, the flatter it flies.
            self.velocity = vec2(2.6 * (ball.x - self.bat) / BAT.x, -1.0).normalize() * speed;
            self.knocks.push(now, (ball, 60.0));
        } else if held != ball {
            self.velocity = self.velocity.reflect((held - ball).normalize());
            self.ball = held;
            self.knocks.push(now, (ball, 67.0));
        } else if ball.y > FIELD.y + BALL {
            (self.lives, self.phase) = (self.lives - 1, Phase::Serving);
            self.knocks.push(now, (ball, 43.0));
        }
        if self.lives == 0 || self.bricks.is_empty() {
            self.phase = Phase::Over;
        }
    }
}

fn update(game: &mut Game, msg: Msg) {
    match (msg, game.phase) {
        (Msg::Go | Msg::Pause, _) if game.paused => game.paused = false,
        (Msg::Pause, phase) => game.paused = matches!(phase, Phase::Serving | Phase::Playing),
        (Msg::Go, Phase::Title | Phase::Over) => *game = Game::new(Phase::Serving),
        (Msg::Go, Phase::Serving) => {
            (game.phase, game.velocity) = (Phase::Playing, vec2(150.0, -340.0))
        }
        (Msg::Go, Phase::Playing) => {}
        (Msg::Aim(pointer), _) => game.bat = pointer.x,
        (Msg::Frame(frame), _) => {
            game.bat += 620.0 * frame.keys.axis(Key::Left, Key::Right) * frame.dt;
            // Short steps, so that the ball passes through nothing.
            for _ in 0..12 {
                if game.phase == Phase::Playing {
                    game.fly(frame.time, frame.dt / 12.0);
                }
            }
        }
    }
    game.bat = game.bat.clamp(BAT.x / 2.0, FIELD.x - BAT.x / 2.0);
    if game.phase == Phase::Serving {
        game.ball = vec2(game.bat, BAT_Y - 20.0);
    }
}

fn view(game: &Game) -> Scene<Msg> {
    let brick = |&at @ (column, row): &(u32, u32)| {
        let paint = Color::oklch(0.72, 0.17, 0.35 + 0.85 * row as f32);
        rect(BRICK.x, BRICK.y)
            .round(5.0)
            .at(brick_at(at))
            .paint(paint)
            .named(("brick", column, row))
    };
    let knock = |cue: &Cue<(Vec2, f32)>| {
        let (at, pitch) = cue.item;
        sound(cue.name(), 0.25 * triangle(note(f64::from(pitch))) * decay(0.35).attack(0.004))
            .at(at)
    };
    let is_on = matches!(game.phase, Phase::Serving | Phase::Playing);
    let play = (group("play").fade(0.25).paused(game.paused))
        .with_all(game.bricks.iter().map(brick))
        .with(rect(BAT.x, BAT.y).round(7.0).at([game.bat, BAT_Y]).paint(Color::hex(0xe8ecff)))
        .with(is_on.then(|| circle(BALL).at(game.ball).paint(Color::WHITE)))
        .with_all(game.knocks.iter().map(knock))
        .with(is_on.then(|| on_frame(Msg::Frame)))
        .with(is_on.then(|| on_pointer_move(Msg::Aim)));
    let hearts = "♥".repeat(game.lives as usize);
    let hint =
        text("Click or press Space to serve", 18.0).at([400.0, 420.0]).opacity(0.6).named("hint");
    scene()
        .canvas(FIELD.x, FIELD.y)
        .background(INK)
        .with(rect(FIELD.x, FIELD.y - TOP).at([400.0, 324.0]).paint(Color::hex(0x1a1f3a)))
        .with(text(format!("Score {}", game.score), 24.0).pivot(Anchor::Left).at([22.0, 24.0]))
        .with(text(hearts, 24.0).pivot(Anchor::Right).at([778.0, 24.0]).paint(Color::hex(0xff5d7a)))
        .with((game.phase == Phase::Serving).then_some(hint))
        .with(play)
        .with(match game.phase {
            Phase::Title => {
                Some(card("Breakout", "The pointer or ← → move the bat. P pauses.", "Play"))
            }
            Phase::Over => {
                let title = if game.lives > 0 { "You won" } else { "Game over" };
                Some(card(title, &format!("You scored {}.", game.score), "Play again"))
            }
            _ => game.paused.then(|| card("Paused", "Take your time.", "Go on")),
        })
        .with((game.phase == Phase::Serving && !game.paused).then(|| on_pointer_down(|_| Msg::Go)))
        .with(on_key(Key::Space, |_| Msg::Go))
        .with(on_key(Key::P, |_| Msg::Pause))
}

/// Dims the game, under a title, a line and a button.
fn card(title: &str, line: &str, action: &str) -> Group<Msg> {
    group("card")
        .at(FIELD / 2.0)
        .with(rect(FIELD.x, FIELD.y - TOP).at([0.0, TOP / 2.0]).paint(INK).opacity(0.62))
        .with(text(title, 76.0).at([0.0, 24.0]))
        .with(text(line, 20.0).at([0.0, 92.0]).opacity(0.75))
        .with(button("go", action, |_| Msg::Go).size(190.0, 50.0).at([0.0, 160.0]))
}

/// The program, for `main` and for tests.
pub fn program() -> Program<Game, Msg> {
    Program::new(Game::new(Phase::Title), update, view).title("Breakout").size(800, 600)
}

fn main() {
    program().main()
}
