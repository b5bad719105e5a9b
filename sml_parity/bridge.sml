(* The bridge assignment's rules, and a hand as a fold. *)
structure Bridge = struct
  datatype suit = Clubs | Diamonds | Hearts | Spades
  datatype rank = Jack | Queen | King | Ace | Num of int
  type card = suit * rank
  datatype seat = North | East | South | West
  type trick = seat * card list

  val seats = [North, East, South, West]

  fun next North = East
    | next East = South
    | next South = West
    | next West = North

  fun value (Num n) = n
    | value Jack = 11
    | value Queen = 12
    | value King = 13
    | value Ace = 14

  (* Narrow to a suit, and give way if that would leave nothing. *)
  fun prefer (wanted : suit option) (cards : card list) =
    case List.filter (fn (suit, _) => SOME suit = wanted) cards of
      [] => cards
    | some => some

  fun legal_plays (hand : card list, suit_led : suit option, trump : suit option) : card list =
    case suit_led of
      NONE => hand
    | SOME _ => prefer trump (prefer suit_led hand)

  fun trick_winner ((leader, cards) : trick, trump : suit option) : seat =
    let
      fun beats ((suit, rank), (best_suit, best_rank)) =
        if suit = best_suit then value rank > value best_rank else SOME suit = trump
      fun step (card, (seat, winner, best)) =
        if beats (card, best) then (next seat, seat, card) else (next seat, winner, best)
    in
      #2 (foldl step (next leader, leader, hd cards) (tl cards))
    end

  (* The fold's state: whose turn it is, the trick so far, and who took each trick. *)
  type table = {turn : seat, trick : card list, winners : seat list}

  fun advance trump (card, {turn, trick, winners} : table) : table =
    if length trick < 3 then {turn = next turn, trick = trick @ [card], winners = winners}
    else
      let val winner = trick_winner ((next turn, trick @ [card]), trump)
      in {turn = winner, trick = [], winners = winner :: winners}
      end

  fun opening leader : table = {turn = leader, trick = [], winners = []}

  fun tally ({winners, ...} : table) =
    map (fn seat => length (List.filter (fn winner => winner = seat) winners)) seats

  fun tricks_won (leader : seat, trump : suit option, played : card list) : int list =
    tally (foldl (advance trump) (opening leader) played)

  (* The same fold with every card checked. A refusal keeps the last good state. *)
  type state = {held : (seat * card) list, table : table}
  datatype result = Success of state | Failure of state

  fun start (hands : card list list, leader : seat) : state =
    let fun owned (seat, hand) = map (fn card => (seat, card)) hand
    in {held = List.concat (ListPair.map owned (seats, hands)), table = opening leader}
    end

  fun play_card trump (state as {held, table} : state) (card : card) : result =
    let
      val hand = map #2 (List.filter (fn (seat, _) => seat = #turn table) held)
      val suit_led = case #trick table of [] => NONE | (suit, _) :: _ => SOME suit
    in
      if List.exists (fn legal => legal = card) (legal_plays (hand, suit_led, trump))
      then Success {held = List.filter (fn (_, other) => other <> card) held,
                    table = advance trump (card, table)}
      else Failure state
    end

  fun replay trump (state : state) (cards : card list) : result =
    foldl (fn (card, Success state) => play_card trump state card | (_, failure) => failure)
      (Success state) cards

  (* The assignment's hand. Standard ML has no `choose`, so it is an argument. *)
  fun play_at_random choose trump (seed, state as {held, table} : state) : state =
    let
      val hand = map #2 (List.filter (fn (seat, _) => seat = #turn table) held)
      val suit_led = case #trick table of [] => NONE | (suit, _) :: _ => SOME suit
      val card = choose (legal_plays (hand, suit_led, trump), seed)
    in case play_card trump state card of Success next => next | Failure _ => raise Fail "refused"
    end

  fun play_setup choose (hands, trump, leader) (seeds : int list) : state =
    foldl (play_at_random choose trump) (start (hands, leader)) seeds

  (* Each seat's tricks, when the seed counts along the legal cards. *)
  fun tricks_by_count (hands, trump, leader, seeds) : int list =
    let fun counted (cards, seed) = List.nth (cards, seed mod length cards)
    in tally (#table (play_setup counted (hands, trump, leader) seeds))
    end

  (* The cards left when the fold ends or is refused, and then each seat's tricks. *)
  fun outcome (hands, trump, leader, cards) : int list =
    let
      val {held, table} =
        case replay trump (start (hands, leader)) cards of Success s => s | Failure s => s
    in length held :: tally table
    end
end
